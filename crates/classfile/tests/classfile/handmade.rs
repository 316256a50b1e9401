//! Code that `javac` does not write.

use classfile::opcode::*;
use classfile::{Error, Result};

use crate::support::{edit, log_calls, run};

const ICONST_1: u8 = ICONST_0 + 1;
const ASTORE_0: u8 = ASTORE_3 - 3;
const ASTORE_1: u8 = ASTORE_3 - 2;
const STACK_MAP: u8 = 8;
const LINES: u8 = 9;

/// A class with the one method `static int run(int)`.
#[derive(Default)]
struct Handmade<'a> {
    is_old: bool,
    code: &'a [u8],
    handlers: &'a [[u8; 8]],
    attribute: Option<(u8, &'a [u8])>,
    spare_constants: u16,
}

impl Handmade<'_> {
    fn bytes(&self) -> Vec<u8> {
        let block = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
        let mut code = [
            &[0, 2, 0, 2],
            &*block(self.code),
            &[0, self.handlers.len() as u8],
        ]
        .concat();
        code.extend(self.handlers.concat());
        code.extend([0, self.attribute.is_some().into()]);
        if let Some((name, contents)) = self.attribute {
            code.extend([&[0, name], &*block(contents)].concat());
        }
        let mut class = vec![
            0xCA,
            0xFE,
            0xBA,
            0xBE,
            0,
            3,
            0,
            if self.is_old { 45 } else { 52 },
        ];
        class.extend((10 + self.spare_constants).to_be_bytes());
        class.extend([7, 0, 3, 7, 0, 4]);
        let texts = "Handmade java/lang/Object run (I)I Code StackMapTable LineNumberTable";
        for text in texts
            .split(' ')
            .chain((0..self.spare_constants).map(|_| ""))
        {
            class.extend([&[1, 0, text.len() as u8], text.as_bytes()].concat());
        }
        class.extend([0, 0x21, 0, 1, 0, 2, 0, 0, 0, 0]);
        class.extend([0, 1, 0, 9, 0, 5, 0, 6, 0, 1, 0, 7]);
        [class, block(&code), vec![0, 0]].concat()
    }

    fn logged(&self) -> Result<Vec<u8>> {
        edit(&self.bytes(), "run", log_calls)
    }
}

#[test]
fn subroutines_work_and_may_reuse_an_argument() {
    let class = Handmade {
        is_old: true,
        code: &[JSR, 0, 5, ICONST_1, IRETURN, ASTORE_0, RET, 0],
        ..Handmade::default()
    };
    assert_eq!(
        run(&class.logged().unwrap()),
        ["enter[7]", "return[7, 1]", "1"]
    );
}

#[test]
fn an_argument_that_frames_drop_is_preserved() {
    let class = Handmade {
        code: &[GOTO_W, 0, 0, 0, 5, ACONST_NULL, ATHROW],
        attribute: Some((STACK_MAP, &[0, 1, 250, 0, 5])),
        ..Handmade::default()
    };
    let output = run(&class.logged().unwrap());
    assert!(
        output[1].starts_with("throw[7, java.lang.NullPointerException"),
        "{output:?}"
    );
}

#[test]
fn a_handler_around_a_return_does_not_catch_for_the_snippet() {
    let class = Handmade {
        is_old: true,
        code: &[ICONST_1, IRETURN, ASTORE_1, ICONST_0, IRETURN],
        handlers: &[[0, 0, 0, 5, 0, 2, 0, 0]],
        ..Handmade::default()
    };
    let edited = edit(&class.bytes(), "run", |method, member| {
        method.before_return(|code| _ = code.invoke_static("Log", "fail", "()V"))?;
        log_calls(method, member)
    });
    assert_eq!(
        run(&edited.unwrap()),
        ["enter[7]", "class java.lang.IllegalStateException 11"]
    );
}

#[test]
fn of_two_lines_at_one_instruction_the_same_is_shown() {
    let class = Handmade {
        code: &[ACONST_NULL, ATHROW],
        attribute: Some((LINES, &[0, 2, 0, 1, 0, 10, 0, 1, 0, 20])),
        ..Handmade::default()
    };
    let edited = edit(&class.bytes(), "run", |method, _| {
        method.before(1, |code| _ = code.dup().pop())
    });
    assert_eq!(run(&edited.unwrap()), run(&class.bytes()));
}

#[test]
fn the_limits_of_the_format_are_errors() {
    let logged = |code: &[u8], spare_constants| {
        let class = Handmade {
            is_old: true,
            code,
            spare_constants,
            ..Handmade::default()
        };
        class.logged().map(drop)
    };
    let exit = [ICONST_1, IRETURN];
    let longest = [&[NOP; 65_530][..], &exit].concat();
    assert_eq!(
        logged(&longest, 0),
        Err(Error::TooLarge("the method's code"))
    );
    let far_jump = [&[GOTO, 0x7F, 0xFF][..], &exit, &[NOP; 0x7FFA], &exit].concat();
    assert_eq!(logged(&far_jump, 0), Err(Error::JumpOverflow));
    assert_eq!(
        logged(&exit, 65_520),
        Err(Error::TooLarge("the constant pool"))
    );
    assert_eq!(logged(&exit, 65_400), Ok(()));
}
