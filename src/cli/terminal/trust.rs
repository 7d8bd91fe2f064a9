//! The option of every command that runs a submission.

use crate::host::submission;

#[derive(clap::Args, Clone, Debug, Default)]
pub(in crate::cli) struct Trust {
    /// Run submissions with your own rights: they can then read and change your files, and use the network
    #[arg(long)]
    unconfined: bool,
}

impl Trust {
    pub fn apply(&self) {
        if self.unconfined {
            submission::trust();
        }
    }
}
