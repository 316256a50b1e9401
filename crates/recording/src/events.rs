//! Every event, declared once: the Rust type, the JFR type and the way between them.
//!
//! The quoted names are the stored format. Readers go by them and take a missing field as empty,
//! so fields and events may be added; any other change needs a new [`crate::FORMAT_VERSION`].

use std::sync::Arc;

use metadata::Fact;

use crate::constants::{Sink, Source};
use crate::stack::{Class, Frame, Method, Stack, Thread};
use crate::stored::{Stored, Structure, UNEXPECTED};

events! {
    /// A JVM that loaded the agent. A later event of the same JVM replaces this one.
    #[derive(Default)]
    Jvm = "reachtrace.Jvm" {
        /// Its process id.
        pid: u32 = "pid",
        /// The main class or jar and its arguments.
        command: String = "command",
        /// Its `java.version`.
        java_version: String = "javaVersion",
        /// The directory that relative paths start from.
        working_directory: String = "workingDirectory",
        /// The entries of its class path.
        class_path: Vec<String> = "classPath",
        /// The entries of its module path.
        module_path: Vec<String> = "modulePath",
        /// Why it was not traced, if it was not.
        not_traced: Option<NotTraced> = "notTraced",
        /// Whether its call sites were marked for coverage.
        coverage: bool = "coverage",
    }

    /// Where a fact first came from.
    Origin = "reachtrace.Origin" {
        /// The fact.
        fact: Fact = "fact",
        /// The API that was called, such as `Class.forName`.
        api: Arc<str> = "api",
        /// How the lookup ended, as far as is known yet.
        outcome: Outcome = "outcome",
        /// The frame that called the API.
        caller: Option<Frame> = "caller",
        /// The thread.
        thread: Option<Thread> = "eventThread",
        /// The stack.
        stack: Stack = "stackTrace",
    }

    /// News of a lookup whose [`Origin`] was recorded apart. The greater outcome stays.
    OutcomeUpdate = "reachtrace.OutcomeUpdate" {
        /// The fact.
        fact: Fact = "fact",
        /// How a lookup of it ended.
        outcome: Outcome = "outcome",
    }

    /// An access that a rule left out.
    #[derive(Default)]
    Dropped = "reachtrace.Dropped" {
        /// What was accessed: a type, `Type.member`, a resource.
        subject: String = "subject",
        /// The API that was called.
        api: Arc<str> = "api",
        /// The facts that it would have given, where they are known.
        facts: Vec<Fact> = "facts",
        /// The rule in words that follow "left out: ", such as `accessed by Mockito`.
        rule: Arc<str> = "rule",
        /// Whether the rule is one against test noise.
        test_noise: bool = "testNoise",
        /// The innermost frames, as far as the one that was judged.
        stack: Stack = "stackTrace",
    }

    /// Something that the user should know.
    #[derive(Default)]
    Warning = "reachtrace.Warning" {
        /// What it is about.
        kind: WarningKind = "kind",
        /// The message.
        text: String = "text",
        /// The frame that gave rise to it.
        caller: Option<Frame> = "caller",
    }

    /// Types that a JVM has reached since its last such event.
    #[derive(Default)]
    ReachedTypes = "reachtrace.ReachedTypes" {
        /// Their names, as conditions spell them.
        names: Vec<String> = "names",
    }

    /// A shared object that was in the process at some time.
    #[derive(Default)]
    NativeLibrary = "jdk.NativeLibrary" {
        /// Its path, as the dynamic loader has it.
        name: String = "name",
        /// Its lowest address.
        base_address: Address = "baseAddress",
        /// The end of its highest segment.
        top_address: Address = "topAddress",
    }

    /// A request from Java code to load a library.
    #[derive(Default)]
    LibraryLoad = "reachtrace.LibraryLoad" {
        /// The API that was called, such as `System.loadLibrary`.
        api: Arc<str> = "api",
        /// The name or path that was asked for.
        name: String = "name",
        /// The file that was loaded, where that is known.
        path: Option<String> = "path",
        /// Why it failed, if it did.
        failure: Option<String> = "failure",
        /// The frame that called the API.
        caller: Option<Frame> = "caller",
        /// The thread.
        thread: Option<Thread> = "eventThread",
        /// The stack.
        stack: Stack = "stackTrace",
    }

    /// The code behind a native method or a downcall.
    #[derive(Default)]
    NativeBinding = "reachtrace.NativeBinding" {
        /// The native method, or `None` for a downcall.
        method: Option<Arc<Method>> = "method",
        /// The [`NativeLibrary::name`] of the library that holds the code.
        library: Option<Arc<str>> = "library",
        /// The symbol, if the code has one.
        symbol: Option<String> = "symbol",
        /// For a downcall, the frame that asked for the handle.
        caller: Option<Frame> = "caller",
    }

    /// A call of a method that needs native access.
    #[derive(Default)]
    RestrictedCall = "reachtrace.RestrictedCall" {
        /// The method, such as `Linker.downcallHandle`.
        api: Arc<str> = "api",
        /// The class whose module the JDK checks.
        caller: Arc<Class> = "callerClass",
        /// The stack.
        stack: Stack = "stackTrace",
    }

    /// The initialisation or an instantiation of a class that the user named.
    #[derive(Default)]
    ClassTrace = "reachtrace.ClassTrace" {
        /// Which of the two.
        kind: TraceKind = "kind",
        /// The name of the class.
        class: Arc<str> = "className",
        /// The thread.
        thread: Option<Thread> = "eventThread",
        /// The stack, from the `<clinit>` or constructor frame outwards.
        stack: Stack = "stackTrace",
    }

    /// Whether a name given to `--trace-init` or `--trace-new` has matched a class. Record it as
    /// unmatched at the start and again at its first match: a match in any JVM counts.
    #[derive(Default)]
    TracedName = "reachtrace.TracedName" {
        /// Which option it was given to.
        kind: TraceKind = "kind",
        /// The name or pattern.
        pattern: String = "pattern",
        /// Whether it matched.
        matched: bool = "matched",
    }

    /// A class that was loaded, and what of it ran. Events of one name and checksum add up.
    #[derive(Default)]
    ClassCoverage = "reachtrace.ClassCoverage" {
        /// The name of the class.
        class: String = "className",
        /// A checksum of its bytes.
        checksum: u64 = "checksum",
        /// Its jar or directory.
        source: Option<Arc<str>> = "source",
        /// The methods that ran, each as its name and descriptor.
        methods: Vec<Arc<str>> = "methods",
        /// The call sites that ran.
        sites: Vec<CallSite> = "sites",
    }
}

/// An instruction in a method of a [`ClassCoverage`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallSite {
    /// The method's name and descriptor, such as `main([Ljava/lang/String;)V`.
    pub method: Arc<str>,
    /// The index of the instruction, in the class as it is on disk.
    pub bytecode_index: u32,
}

/// An address in a traced process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

choices! {
    /// How a lookup ended. Of two outcomes for one fact, the greater holds.
    #[derive(Default)]
    Outcome {
        /// It was reported at its entry, and nothing has been heard since.
        #[default]
        Unknown = "unknown",
        /// What it asked for does not exist.
        Failed = "failed",
        /// It succeeded.
        Found = "found",
    }

    /// Why a JVM was left alone.
    NotTraced {
        /// It runs Maven, Gradle or the like.
        BuildTool = "build tool",
        /// It builds a native image.
        NativeImageBuilder = "native-image builder",
        /// It is older than Java 17.
        TooOld = "older than Java 17",
        /// It could not take the probes; a [`Warning`] says why.
        Unweavable = "could not take the probes",
    }

    /// What a [`Warning`] is about.
    #[derive(Default)]
    WarningKind {
        /// Anything else.
        #[default]
        General = "general",
        /// An API cannot be traced on this JDK.
        ProbeWithoutTarget = "probe without target",
        /// Something was cut short at a stated limit.
        LimitReached = "limit reached",
        /// Facts were not recorded, because there were too many.
        TooManyFacts = "too many facts",
        /// Output was lost, so the run has failed.
        WriteFailed = "write failed",
    }

    /// What is traced of a class that the user named.
    #[derive(Default)]
    TraceKind {
        /// `--trace-init`.
        #[default]
        Initialization = "initialization",
        /// `--trace-new`.
        Instantiation = "instantiation",
    }
}
