//! JVMs that run no code of the application.

use metadata::Glob;

use crate::presets::{self, Kind};

/// How Gradle names the workers that run tests, in their arguments.
const TEST_WORKER: &str = "Test Executor";

/// Whose JVM it is, if not the application's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A build tool's, by name.
    BuildTool(&'static str),
    /// The `native-image` builder's.
    ImageBuilder,
}

/// Tells whose JVM it is from the property `sun.java.command`: the main class, `module/class` or
/// jar, and then the arguments.
pub fn owner(command: &str) -> Option<Owner> {
    let main = command.split(' ').next()?;
    let (module, class) = main.split_once('/').unwrap_or(("", main));
    let is_builder = |prefix| module.starts_with(prefix) || class.starts_with(prefix);
    if presets::of(&[Kind::Builder]).any(|preset| is_builder(preset.pattern)) {
        return Some(Owner::ImageBuilder);
    }
    let jar = started_jar(command, main);
    let kinds = [Kind::Main, Kind::Jar, Kind::Worker];
    let preset = presets::of(&kinds).find(|preset| match preset.kind {
        Kind::Jar => jar.is_some_and(|jar| Glob::new(preset.pattern).matches(jar)),
        Kind::Worker => class == preset.pattern && !command.contains(TEST_WORKER),
        _ if preset.pattern.ends_with('.') => class.starts_with(preset.pattern),
        _ => class == preset.pattern,
    });
    preset.map(|preset| Owner::BuildTool(preset.tool))
}

/// The file name of the jar that was started. Its path may hold spaces, but then it is absolute.
fn started_jar<'a>(command: &'a str, first_word: &'a str) -> Option<&'a str> {
    let is_absolute = first_word.starts_with('/') || first_word.contains(":\\");
    let path = if is_absolute {
        &command[..command.find(".jar")? + ".jar".len()]
    } else {
        first_word
    };
    path.rsplit(['/', '\\']).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORKER: &str = "worker.org.gradle.process.internal.worker.GradleWorkerMain";

    #[test]
    fn build_tools_are_known_by_their_main_class_or_jar() {
        for (command, tool) in [
            (
                "org.codehaus.plexus.classworlds.launcher.Launcher test",
                "Maven",
            ),
            (
                "org.gradle.launcher.daemon.bootstrap.GradleDaemon",
                "Gradle",
            ),
            ("/my shop/gradle/wrapper/gradle-wrapper.jar test", "Gradle"),
            (r"C:\a b\lib\gradle-gradle-cli-main-9.1.jar", "Gradle"),
            (&format!("{WORKER} 'Gradle Worker Daemon 1'"), "Gradle"),
        ] {
            assert_eq!(owner(command), Some(Owner::BuildTool(tool)), "{command}");
        }
    }

    #[test]
    fn builders_are_known_on_the_module_path_and_the_class_path() {
        let class = "com.oracle.svm.hosted.NativeImageGeneratorRunner";
        let modular = format!("org.graalvm.nativeimage.builder/{class} -imagecp a.jar");
        assert_eq!(owner(&modular), Some(Owner::ImageBuilder));
        assert_eq!(owner(class), Some(Owner::ImageBuilder));
    }

    #[test]
    fn forks_for_tests_and_applications_are_traced() {
        for command in [
            &format!("{WORKER} 'Gradle Test Executor 2'"),
            "/shop/target/surefire/surefirebooter-1.jar /shop/target",
            "shop.Main gradle/wrapper/gradle-wrapper.jar",
            "/opt/shop.jar org.gradle.launcher.GradleMain",
            "JavaProbeDemo",
            "",
        ] {
            assert_eq!(owner(command), None, "{command}");
        }
    }
}
