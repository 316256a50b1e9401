//! Markdown tables, printed row by row as the figures come.

/// Starts a table whose first column holds names and whose others hold figures.
pub fn start(title: &str, caption: &str, columns: &[String]) {
    println!("\n### {title}\n\n{caption}\n");
    row("", columns);
    println!("|---|{}", "--:|".repeat(columns.len()));
}

pub fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

/// About three significant digits, and all those before the point.
pub fn figure(value: f64) -> String {
    match value {
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}
