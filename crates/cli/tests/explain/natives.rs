use std::sync::Arc;

use metadata::Fact;
use recording::{Address, Class, Event, LibraryLoad, NativeBinding, NativeLibrary, RestrictedCall};

use crate::scene::{Scene, frame, origin};

fn restricted(class: &str, module: Option<&str>, location: Option<&str>) -> Event {
    let (module, location) = (module.map(Arc::from), location.map(Arc::from));
    let caller = Arc::new(Class {
        name: class.into(),
        source_file: None,
        module,
        location,
    });
    RestrictedCall {
        api: "System.load".into(),
        caller,
        ..Default::default()
    }
    .into()
}

pub fn events() -> Vec<Event> {
    let libraries = [
        "/usr/lib/jvm/25/lib/server/libjvm.so",
        "/usr/lib/jvm/25/lib/libnio.so",
        "/lib/libc.so.6",
        "/cache/libreachtrace.so",
        "/app/libdb.so",
        "/lib/libdependency.so",
    ];
    let mut events = Vec::from(libraries.map(|name| {
        NativeLibrary {
            name: name.into(),
            base_address: Address(0x1000),
            top_address: Address(0x3000),
        }
        .into()
    }));
    let caller = frame("org.db.Db.open", 7, "/lib/db.jar");
    let load = |name: &str, failure: Option<&str>| LibraryLoad {
        api: "System.loadLibrary".into(),
        name: name.into(),
        failure: failure.map(String::from),
        caller: Some(caller.clone()),
        ..Default::default()
    };
    let binding = NativeBinding {
        method: Some(caller.method.clone()),
        library: Some("/app/libdb.so".into()),
        symbol: Some("Java_org_db_Db_open".into()),
        caller: None,
    };
    events.extend([
        load("db", None).into(),
        load("fast", Some("no fast in java.library.path")).into(),
        binding.into(),
        restricted("org.db.Db", None, Some("/lib/db.jar")),
        restricted("org.zip.Zip", Some("org.zip"), Some("/mods/zip.jar")),
        restricted("sun.nio.ch.Net", Some("java.base"), None),
    ]);
    events
}

#[test]
fn it_says_what_to_ship_and_what_to_enable() {
    let expected = "\
Libraries
  From         Library                               Loaded by
  application  /app/libdb.so                         System.loadLibrary at org.db.Db.open(Db.java:7) [db.jar]
  application  /lib/libdependency.so                 native code
  system       /lib/libc.so.6
  JDK          /usr/lib/jvm/25/lib/libnio.so
  JDK          /usr/lib/jvm/25/lib/server/libjvm.so
  reachtrace   /cache/libreachtrace.so

Requests that gave no library
  Name  Asked by                                                  Failure
  fast  System.loadLibrary at org.db.Db.open(Db.java:7) [db.jar]  no fast in java.library.path

Native methods and downcalls
  Library   Symbol               Behind
  libdb.so  Java_org_db_Db_open  org.db.Db.open

Native access
  Module       Jar or directory  Needed for
  ALL-UNNAMED  db.jar            System.load
  org.zip      zip.jar           System.load

Ship with the native image: libdb.so, libdependency.so
Run with: --enable-native-access=ALL-UNNAMED,org.zip
";
    let scene = Scene::new(events());
    assert_eq!(scene.stdout(&["natives"]), expected);

    let json = scene.json(&["natives"]);
    assert_eq!(json["enableNativeAccess"], "ALL-UNNAMED,org.zip");
    let library = &json["libraries"][0];
    assert_eq!(library["name"], "/app/libdb.so");
    assert_eq!(library["ship"], true);
    assert_eq!(library["mappings"][0]["topAddress"], "0x3000");
    assert_eq!(library["bindings"][0]["symbol"], "Java_org_db_Db_open");
    assert_eq!(
        json["otherLoads"][0]["failure"],
        "no fast in java.library.path"
    );
}

#[test]
fn the_jdks_own_native_code_needs_no_flag() {
    let scene = Scene::new([restricted("sun.nio.ch.Net", Some("java.base"), None)]);
    assert!(
        !scene
            .stdout(&["natives"])
            .contains("--enable-native-access")
    );
    assert!(scene.json(&["natives"])["enableNativeAccess"].is_null());
}

#[test]
fn a_library_that_the_program_unpacks_is_not_to_be_shipped() {
    let unpack = frame("org.db.Db.unpack", 7, "/lib/db.jar");
    let conclusion = |resource: &str, files: &[&str]| {
        let fact = Fact::resource(None, resource).unwrap();
        let mut events: Vec<Event> = vec![origin(fact, vec![unpack.clone()]).into()];
        for &file in files {
            let library = NativeLibrary {
                name: file.into(),
                base_address: Address(0x1000),
                top_address: Address(0x3000),
            };
            let load = LibraryLoad {
                api: "System.load".into(),
                name: file.into(),
                caller: Some(unpack.clone()),
                ..Default::default()
            };
            events.extend([library.into(), load.into()]);
        }
        Scene::new(events).stdout(&["natives"])
    };

    let copies = ["/tmp/db1150428361191519.tmp", "/tmp/7f-libdb.so"];
    let text = conclusion("linux/libdb.so", &copies);
    assert!(text.contains("resource  linux/libdb.so"), "{text}");
    assert!(text.contains("Nothing to ship") && !text.contains("/tmp"));

    let text = conclusion("linux/libdb.so", &[copies[0], "/opt/libzip-1.2.so"]);
    assert!(text.contains("Ship with the native image: libzip-1.2.so\n"));
    let text = conclusion("libdb.txt", &copies[1..]);
    assert!(text.contains("Ship with the native image: 7f-libdb.so\n"));
}
