//! `generate-conditional`: from the call trees of partial runs to metadata with conditions.

use std::fs::{self, File};
use std::path::PathBuf;

use access::{CallTree, Filter};
use anyhow::Context;
use metadata::{Fact, Metadata, class_data_name};

use super::outputs::Outputs;
use super::usage;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A directory written with the agent option experimental-conditional-config-part
    #[arg(long, value_name = "DIR", required = true)]
    input_dir: Vec<PathBuf>,
    /// A filter file for the classes that may become conditions; the last one counts
    #[arg(long, value_name = "FILE", required = true)]
    user_code_filter: Vec<PathBuf>,
    /// A filter file for the classes that the metadata may name
    #[arg(long, value_name = "FILE")]
    class_name_filter: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let trees: Vec<_> = (self.input_dir.iter())
            .map(|directory| directory.join(CallTree::PARTIAL_FILE))
            .collect();
        let filters = self.user_code_filter.iter().chain(&self.class_name_filter);
        if let Some(missing) = trees.iter().chain(filters).find(|path| !path.exists()) {
            return Err(usage(format_args!("{} does not exist", missing.display())));
        }
        let user_code = Filter::default().with_files(self.user_code_filter.last())?;
        let class_names = Filter::class_names(&self.class_name_filter)?;

        let mut tree = CallTree::new();
        for path in &trees {
            let name = path.display();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            tree.read_partial(file).with_context(|| name.to_string())?;
        }
        let mut metadata = tree.conditional(&user_code, &class_names);
        self.attach_class_data(&mut metadata);
        if self.outputs.is_empty() {
            terminal::warn("no output is named, so the inputs were only checked");
        }
        self.outputs.write(&metadata, &[], false)
    }

    /// Supplies the bytes of predefined classes, and drops those without any: a builder would
    /// refuse the whole directory.
    fn attach_class_data(&self, metadata: &mut Metadata) {
        let mut found = Vec::new();
        metadata.retain(|_, fact| {
            let Fact::PredefinedClass { hash, .. } = fact else {
                return true;
            };
            let read = |directory: &PathBuf| fs::read(directory.join(class_data_name(hash))).ok();
            let Some(bytes) = self.input_dir.iter().find_map(read) else {
                terminal::warn(format_args!("left out {fact}: no input has its bytes"));
                return false;
            };
            found.push((hash.clone(), bytes));
            true
        });
        for (hash, bytes) in found {
            metadata.insert_class_data(hash, bytes);
        }
    }
}
