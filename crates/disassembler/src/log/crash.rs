//! What the head of a crash log says about the place of the crash.

use super::dump;
use super::lines::leading_address;

#[derive(Default)]
pub struct Crash {
    /// The address of the crashing instruction.
    pub pc: Option<u64>,
    /// The address of the first instruction of its method or function.
    pub entry: Option<u64>,
    frame_is_next: bool,
}

impl Crash {
    pub fn learn_from(&mut self, line: &str) {
        self.pc = dump::pc(line).or(self.pc);
        let Some(heading) = line.trim().strip_prefix('#') else {
            return;
        };
        let last_address_after = |mark| Some(leading_address(heading.rsplit_once(mark)?.1)?.0);
        if let Some(pc) = last_address_after(" at pc=") {
            self.pc = Some(pc);
        } else if self.frame_is_next {
            // `C  [libc.so.6+0x156219]  strlen+0x19`, or `J 27 c2 … [0x00007fa48becbc00+0x37]`
            let offset = last_address_after("+");
            self.entry = self
                .pc
                .zip(offset)
                .map(|(pc, offset)| pc.wrapping_sub(offset));
        }
        self.frame_is_next = heading.trim() == "Problematic frame:";
    }
}
