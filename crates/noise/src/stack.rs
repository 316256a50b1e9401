//! Who made an access, going by its stack.

use access::{Access, Call, MethodApi, names};

use crate::presets::{self, Kind};

/// What a class is to the question of who made an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It belongs to the tool of this name.
    Tool(&'static str),
    /// It acts for its caller.
    Helper,
    /// A helper that sets itself up once, for tools and the program alike.
    Shared,
    /// It acts for its caller if that is this tool, and is part of the program otherwise.
    HelperOf(&'static str),
    /// Anything else.
    Program,
}

impl Role {
    /// The role of the class with this binary name.
    pub fn of(class: &str) -> Self {
        if let Some(tool) = presets::generator(class) {
            return Self::Tool(tool);
        }
        // Names differ early, where a loop is quicker than a call of `memcmp`.
        let starts_with = |prefix: &str| {
            class.len() >= prefix.len() && class.bytes().zip(prefix.bytes()).all(|(a, b)| a == b)
        };
        let preset = presets::of(&[Kind::Tool, Kind::Helper, Kind::Shared, Kind::Library])
            .filter(|preset| starts_with(preset.pattern))
            .max_by_key(|preset| preset.pattern.len());
        match preset.map(|preset| (preset.kind, preset.tool)) {
            Some((Kind::Tool, tool)) => Self::Tool(tool),
            Some((Kind::Shared, _)) => Self::Shared,
            Some((Kind::Helper, "")) => Self::Helper,
            Some((Kind::Helper, tool)) => Self::HelperOf(tool),
            None if names::is_jdk(class) => Self::Helper,
            _ => Self::Program,
        }
    }
}

/// Who made an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Maker {
    /// The name of the tool, or `None` if the access may be the program's.
    pub tool: Option<&'static str>,
    /// Whether the first frame settled it, so that it holds for every access by that class.
    pub by_direct_caller: bool,
}

/// Tells who made an access, given the roles of the classes on its stack from the direct
/// caller outwards. It takes no more of them than it needs.
pub fn maker(stack: impl IntoIterator<Item = Role>) -> Maker {
    let mut required = None;
    for (depth, role) in stack.into_iter().enumerate() {
        let tool = match role {
            Role::Helper | Role::Shared => continue,
            Role::HelperOf(tool) => {
                required = Some(tool);
                continue;
            }
            Role::Tool(tool) => Some(tool).filter(|&tool| required.is_none_or(|r| r == tool)),
            Role::Program => None,
        };
        return Maker {
            tool,
            by_direct_caller: depth == 0,
        };
    }
    Maker {
        tool: None,
        by_direct_caller: false,
    }
}

/// How an access passed through a helper that tools may share with the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedUse {
    /// A tool had the helper initialise a class, which the program will find ready.
    SetUpByTool,
    /// The program uses the helper, so it needs what any set-up needed.
    ByProgram,
}

/// As [`maker`], but each role comes with whether its frame is its static initialiser.
pub fn shared_use(stack: impl IntoIterator<Item = (Role, bool)>) -> Option<SharedUse> {
    let (mut is_used, mut is_set_up) = (false, false);
    for (role, initialises) in stack {
        match role {
            Role::Tool(_) => return is_set_up.then_some(SharedUse::SetUpByTool),
            Role::Program => return is_used.then_some(SharedUse::ByProgram),
            Role::Shared => (is_used, is_set_up) = (true, is_set_up || initialises),
            Role::Helper | Role::HelperOf(_) => {}
        }
    }
    None
}

/// Whether `access` is the lookup of `class.method` by that very method. An inline mock maker
/// starts each method of a mocked class with one, and no frame of its own shows on the stack.
pub fn is_lookup_of_itself(access: &Access, class: &str, method: &str) -> bool {
    matches!(
        &access.call,
        Call::Method { api: MethodApi::GetMethod | MethodApi::GetDeclaredMethod, class: asked, name, .. }
            if name == method && asked.to_string() == class
    )
}

/// The tool that has put code of its own into the class with this constant pool.
pub fn inliner(constant_pool: &[u8]) -> Option<&'static str> {
    let text = String::from_utf8_lossy(constant_pool);
    let preset = presets::of(&[Kind::Inlined]).find(|preset| text.contains(preset.pattern));
    preset.map(|preset| preset.tool)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(stack: &str) -> Option<&'static str> {
        maker(stack.split(' ').map(Role::of)).tool
    }

    #[test]
    fn the_first_frame_past_the_jdk_and_helpers_decides() {
        assert_eq!(tool("org.junit.Runner shop.Main"), Some("JUnit"));
        assert_eq!(
            tool("java.util.ServiceLoader net.bytebuddy.A org.mockito.B shop.CartTest"),
            Some("Mockito")
        );
        assert_eq!(tool("shop.Cart$MockitoMock$x1 shop.Till"), Some("Mockito"));
        assert_eq!(tool("com.fasterxml.Mapper shop.Test org.junit.A"), None);
        assert_eq!(tool("net.bytebuddy.A org.hibernate.B org.junit.A"), None);
        assert_eq!(tool("java.lang.Class java.lang.Thread"), None);
    }

    #[test]
    fn spring_looks_for_a_file_named_after_each_test() {
        let asked_by = |class| {
            maker(["org.springframework.core.io.ClassPathResource", class].map(Role::of)).tool
        };
        assert!(asked_by("org.springframework.test.context.Loader").is_some());
        assert_eq!(asked_by("shop.Main"), None);
        assert_eq!(asked_by("org.junit.Runner"), None);
    }

    #[test]
    fn what_may_be_the_programs_stays() {
        assert_eq!(tool("org.gradle.internal.classloader.A shop.Main"), None);
        assert_eq!(tool("org.apache.maven.model.io.Reader shop.Main"), None);
        assert_eq!(tool("javax.servlet.Filter org.junit.A"), None);
        assert_eq!(tool("org.junitx.A"), None);
        // The program's own logging is set up once, by whoever logs first.
        assert_eq!(tool("org.slf4j.A org.springframework.test.B"), None);
        assert_eq!(tool("org.slf4j.A org.gradle.B"), Some("Gradle"));
    }

    #[test]
    fn inlined_code_is_known_by_its_lookup_and_its_constants() {
        let call = Call::Method {
            api: MethodApi::GetMethod,
            class: metadata::TypeRef::named("shop.Cart").into(),
            declaring: None,
            name: "total".into(),
            parameters: Vec::new(),
        };
        let outcome = access::Outcome::Found;
        let lookup = Access { call, outcome };
        assert!(is_lookup_of_itself(&lookup, "shop.Cart", "total"));
        assert!(!is_lookup_of_itself(&lookup, "shop.Cart", "describe"));
        assert!(!is_lookup_of_itself(&lookup, "shop.Till", "total"));
        let pool =
            b"\x01\xff\x43org/mockito/internal/creation/bytebuddy/inject/MockMethodDispatcher";
        assert_eq!(inliner(pool), Some("Mockito"));
        assert_eq!(inliner(b"org/mockito/Mockito"), None);
    }

    #[test]
    fn only_a_verdict_on_the_first_frame_holds_for_its_class() {
        let frames = [Role::of("org.junit.A")].into_iter();
        let lazy = frames.chain(std::iter::from_fn(|| panic!("read too far")));
        assert!(maker(lazy).by_direct_caller);
        assert!(maker([Role::Program]).by_direct_caller);
        assert!(!maker(["org.objenesis.A", "org.mockito.B"].map(Role::of)).by_direct_caller);
    }
}
