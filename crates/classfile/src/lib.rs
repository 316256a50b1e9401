//! Reads class files and splices code into their methods.
//!
//! A [`ClassFile`] borrows its bytes. Parsing only finds the constants and members; a method's
//! [`Code`] is looked at when asked for. No input makes this crate panic.
//!
//! An [`Editor`] writes a changed copy. It appends to the constant pool, rewrites the methods that
//! were edited and copies every other byte. What it adds are [`Snippet`]s: code without branches
//! that leaves the stack as deep as it found it. So no stack map frame has to be inferred, and no
//! other class has to be looked up.
//!
//! ```
//! use classfile::{ClassFile, Editor, Result};
//!
//! fn report_lookups(bytes: &[u8]) -> Result<Vec<u8>> {
//!     let class = ClassFile::parse(bytes)?;
//!     let mut editor = Editor::new(&class);
//!     if let Some(lookup) = class.method("lookUp", "(Ljava/lang/String;)Z") {
//!         let mut method = editor.method(lookup)?;
//!         method.before_return(|code| {
//!             code.outcome().argument(0);
//!             code.invoke_static("my/Log", "lookedUp", "(ZLjava/lang/String;)V");
//!         })?;
//!         method.apply()?;
//!     }
//!     Ok(editor.finish())
//! }
//! ```
//!
//! Names are in the class file's own form (`java/lang/String`). Section numbers in comments refer
//! to The Java Virtual Machine Specification.

#![forbid(unsafe_code)]

mod annotation;
mod attribute;
mod bytes;
mod class;
mod code;
mod descriptor;
mod edit;
mod error;
mod instruction;
pub mod opcode;
mod pool;
mod text;

pub use class::{BootstrapMethod, ClassFile, Flags, Member, Version};
pub use code::{Code, Handler, LineNumbers};
pub use descriptor::{FieldType, Kind, MethodDescriptor};
pub use edit::{Editor, MethodEditor, Snippet};
pub use error::{Error, Result};
pub use instruction::{Instruction, Instructions, Local};
pub use pool::{Constant, ConstantPool, DynamicRef, MemberRef};
pub use text::Text;
