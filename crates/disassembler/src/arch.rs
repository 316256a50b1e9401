use std::error::Error;
use std::fmt::{self, Display};
use std::str::FromStr;

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    /// x86-64, up to AVX-512.
    X86_64,
    /// AArch64, with SVE and SVE2.
    Aarch64,
    /// 64-bit RISC-V, with the vector and bit-manipulation extensions.
    Riscv64,
}

impl Arch {
    /// The size in bytes of which every instruction's length is a multiple.
    pub(crate) fn unit(self) -> usize {
        match self {
            Self::X86_64 => 1,
            Self::Aarch64 => 4,
            Self::Riscv64 => 2,
        }
    }
}

impl Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::X86_64 => "x86-64",
            Self::Aarch64 => "aarch64",
            Self::Riscv64 => "riscv64",
        })
    }
}

impl FromStr for Arch {
    type Err = UnknownArch;

    /// Takes the names that HotSpot, binutils and operating systems use.
    fn from_str(name: &str) -> Result<Self, UnknownArch> {
        match name.to_ascii_lowercase().as_str() {
            "x86-64" | "x86_64" | "amd64" | "x64" | "i386:x86-64" => Ok(Self::X86_64),
            "aarch64" | "arm64" => Ok(Self::Aarch64),
            "riscv64" | "riscv:rv64" => Ok(Self::Riscv64),
            _ => Err(UnknownArch(name.to_owned())),
        }
    }
}

/// The name of an architecture for which there is no decoder.
#[derive(Debug, PartialEq, Eq)]
pub struct UnknownArch(String);

impl Display for UnknownArch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "cannot decode {:?}, only x86-64, aarch64 and riscv64",
            self.0
        )
    }
}

impl Error for UnknownArch {}

/// How x86-64 instructions are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// `mov $0x1,%eax`
    #[default]
    Att,
    /// `mov eax,0x1`
    Intel,
}
