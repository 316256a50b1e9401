//! Relocating the tables that describe a method's code to debuggers and stack traces.

use super::splice::Layout;
use crate::bytes::{Put, Reader, rows};
use crate::{Code, ConstantPool, Error, LineNumbers, Result, annotation};

/// The code's attributes with new offsets, but for the stack map. Unknown attributes are left out:
/// the JVM ignores them, and their offsets would be wrong.
///
/// `handler_rows` has the new index of each row of the exception table.
pub(super) fn relocate(
    code: &Code,
    pool: &ConstantPool,
    layout: &Layout,
    handler_rows: &[u16],
) -> Result<Vec<(u16, Vec<u8>)>> {
    let all_lines = code.line_numbers(pool)?;
    let mut relocated = Vec::new();
    for (name, contents) in code.attributes {
        let (input, mut out) = (&mut Reader(contents), Vec::with_capacity(contents.len()));
        match pool.text(name)?.0 {
            b"LineNumberTable" => lines(input, &all_lines, layout, &mut out)?,
            b"LocalVariableTable" | b"LocalVariableTypeTable" => {
                scopes::<5>(input, layout, &mut out)?;
            }
            b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
                type_annotations(input, layout, handler_rows, &mut out)?;
            }
            _ => continue,
        }
        relocated.push((name, out));
    }
    Ok(relocated)
}

/// The new start of a line or scope. What starts with the method includes the entry's snippets.
fn start(offset: u16, layout: &Layout) -> Result<u16> {
    match offset {
        0 => Ok(0),
        _ => Ok(layout.at_or_after(offset)?.label),
    }
}

fn lines(input: &mut Reader, all: &LineNumbers, layout: &Layout, out: &mut Vec<u8>) -> Result<()> {
    let end = layout.at_or_after(usize::MAX)?.label;
    let mut table = Vec::new();
    for [offset, line] in rows(input.table(4)?) {
        let (start, instruction) = (
            start(offset, layout)?,
            layout.at_or_after(offset)?.instruction,
        );
        if start < end {
            table.push([start, line]);
        }
        // Which of several lines HotSpot picks depends on whether one starts at the instruction.
        if start != instruction && all.is_shared(offset) {
            table.push([instruction, line]);
        }
    }
    out.put_rows(&table, "the line number table")
}

/// Relocates a table whose rows begin with a start and a length.
fn scopes<const N: usize>(input: &mut Reader, layout: &Layout, out: &mut Vec<u8>) -> Result<()> {
    let mut table: Vec<[u16; N]> = rows(input.table(2 * N)?).collect();
    for row in &mut table {
        let end = layout.at_or_after(usize::from(row[0]) + usize::from(row[1]))?;
        row[0] = start(row[0], layout)?;
        row[1] = end.label - row[0];
    }
    out.put_rows(&table, "the local variable table")
}

/// See §4.7.20.
fn type_annotations(
    input: &mut Reader,
    layout: &Layout,
    handler_rows: &[u16],
    out: &mut Vec<u8>,
) -> Result<()> {
    let count = input.u16()?;
    out.put_u16(count);
    for _ in 0..count {
        let target = input.u8()?;
        out.push(target);
        match target {
            // A local or resource variable.
            0x40 | 0x41 => scopes::<3>(input, layout, out)?,
            // The parameter of a `catch`.
            0x42 => {
                let row = input.u16()?;
                out.put_u16(*handler_rows.get(usize::from(row)).unwrap_or(&row));
            }
            // A type in an expression.
            0x43..=0x4B => out.put_u16(layout.at_or_after(input.u16()?)?.instruction),
            _ => {
                return Err(Error::Malformed(
                    "a type annotation in code has a wrong target",
                ));
            }
        }
        let unchanged = *input;
        let has_argument_index = target >= 0x47;
        input.take(has_argument_index.into())?;
        let path_length = input.u8()?;
        input.take(2 * usize::from(path_length))?;
        annotation::read(input)?;
        out.extend(input.since(unchanged));
    }
    Ok(())
}
