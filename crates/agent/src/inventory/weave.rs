//! Puts calls of `ReachtraceNatives` into the JDK's ways to native code.

use classfile::{ClassFile, Code, Editor, Error, MethodEditor, Result, Snippet};

const PROBE_CLASS: &str = "java/lang/invoke/ReachtraceNatives";
const SEGMENT: &str = "java/lang/foreign/MemorySegment";

type Weave = fn(&mut MethodEditor, &ClassFile, &Code) -> Result<()>;

/// One woven method.
pub struct Hook {
    /// What would go unrecorded without it.
    pub subject: &'static str,
    pub class: &'static str,
    method: &'static str,
    descriptor: &'static str,
    /// The feature releases that have the method.
    pub releases: std::ops::Range<u32>,
    weave: Weave,
}

/// The release from which the JDK checks native access for JNI too (JEP 472).
pub const JNI_IS_RESTRICTED: u32 = 24;

pub const HOOKS: &[Hook] = &[
    Hook {
        subject: "System.load",
        class: "java/lang/Runtime",
        method: "load0",
        descriptor: "(Ljava/lang/Class;Ljava/lang/String;)V",
        releases: 17..u32::MAX,
        weave: load,
    },
    Hook {
        subject: "System.loadLibrary",
        class: "java/lang/Runtime",
        method: "loadLibrary0",
        descriptor: "(Ljava/lang/Class;Ljava/lang/String;)V",
        releases: 17..u32::MAX,
        weave: load,
    },
    Hook {
        subject: "SymbolLookup.libraryLookup",
        class: "java/lang/foreign/SymbolLookup",
        method: "libraryLookup",
        descriptor: "(Ljava/lang/Object;Ljava/util/function/BiFunction;Ljava/lang/foreign/Arena;)Ljava/lang/foreign/SymbolLookup;",
        releases: 21..u32::MAX,
        weave: library_lookup,
    },
    Hook {
        subject: "SymbolLookup.find",
        class: "jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl",
        method: "find",
        descriptor: "(Ljava/lang/String;)J",
        releases: 21..u32::MAX,
        weave: find,
    },
    Hook {
        subject: "Linker.defaultLookup",
        class: "jdk/internal/foreign/SystemLookup",
        method: "find",
        descriptor: "(Ljava/lang/String;)Ljava/util/Optional;",
        releases: 21..u32::MAX,
        weave: find_by_default,
    },
    Hook {
        subject: "the functions behind downcalls",
        class: "jdk/internal/foreign/abi/SharedUtils",
        method: "checkSymbol",
        descriptor: "(Ljava/lang/foreign/MemorySegment;)V",
        releases: 21..u32::MAX,
        weave: check_symbol,
    },
    Hook {
        subject: "restricted methods",
        class: "jdk/internal/reflect/Reflection",
        method: "ensureNativeAccess",
        descriptor: "(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/String;)V",
        releases: 21..JNI_IS_RESTRICTED,
        weave: |method, _, _| {
            method.at_entry(|code| restricted(code.argument(0).argument(1).argument(2).int(0)))
        },
    },
    Hook {
        subject: "restricted methods",
        class: "jdk/internal/reflect/Reflection",
        method: "ensureNativeAccess",
        descriptor: "(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/String;Z)V",
        releases: JNI_IS_RESTRICTED..u32::MAX,
        weave: |method, _, _| {
            method.at_entry(|code| restricted(code.argument(0).argument(1).argument(2).argument(3)))
        },
    },
];

impl Hook {
    pub fn apply<'a>(&self, class: &ClassFile<'a>, editor: &mut Editor<'a>) -> Result<()> {
        const ABSENT: Error = Error::Refused("this JDK has no such method");
        let member = class.method(self.method, self.descriptor).ok_or(ABSENT)?;
        let code = class.code(member)?.ok_or(ABSENT)?;
        let mut method = editor.method(member)?;
        (self.weave)(&mut method, class, &code)?;
        method.apply()
    }
}

fn call(code: &mut Snippet, method: &str, parameters: &str) {
    code.invoke_static(PROBE_CLASS, method, &format!("({parameters})V"));
}

/// The method drops what `ClassLoader.loadLibrary` returns, which knows the file.
fn load(method: &mut MethodEditor, class: &ClassFile, code: &Code) -> Result<()> {
    let loaded = |code: &mut Snippet| {
        call(
            code.dup().argument(1),
            "loaded",
            "Ljava/lang/Object;Ljava/lang/String;",
        )
    };
    let after = crate::weave::after_call(class, code, "loadLibrary")?;
    method.at_entry(|code| call(code.argument(0), "loading", "Ljava/lang/Class;"))?;
    method.before(after, loaded)?;
    method.on_throw(loaded)
}

fn library_lookup(method: &mut MethodEditor, _: &ClassFile, _: &Code) -> Result<()> {
    let looked_up = |code: &mut Snippet| {
        call(
            code.argument(0),
            "lookedUp",
            "Ljava/lang/Throwable;Ljava/lang/Object;",
        )
    };
    method.at_entry(|code| call(code, "lookingUp", ""))?;
    method.before_return(|code| looked_up(code.null()))?;
    method.on_throw(|code| looked_up(code.outcome()))
}

fn find(method: &mut MethodEditor, _: &ClassFile, _: &Code) -> Result<()> {
    method.before_return(|code| {
        call(
            code.outcome().argument(0),
            "foundSymbol",
            "JLjava/lang/String;",
        )
    })
}

fn find_by_default(method: &mut MethodEditor, _: &ClassFile, _: &Code) -> Result<()> {
    method.before_return(|code| {
        code.outcome()
            .get_static(SEGMENT, "NULL", &format!("L{SEGMENT};"))
            .invoke_virtual(
                "java/util/Optional",
                "orElse",
                "(Ljava/lang/Object;)Ljava/lang/Object;",
            )
            .check_cast(SEGMENT)
            .invoke_interface(SEGMENT, "address", "()J");
        call(code.argument(0), "foundSymbol", "JLjava/lang/String;");
    })
}

fn check_symbol(method: &mut MethodEditor, _: &ClassFile, _: &Code) -> Result<()> {
    method.before_return(|code| {
        code.argument(0).invoke_interface(SEGMENT, "address", "()J");
        call(code, "downcall", "J");
    })
}

fn restricted(code: &mut Snippet) {
    call(
        code,
        "restricted",
        "Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/String;Z",
    );
}
