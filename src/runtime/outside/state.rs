//! A signer's `state_dir`, which alone survives a restart.

use crate::{
    runtime::process::Scratch,
    uc::{Doing, Fault},
};
use fs_extra::dir::{CopyOptions, copy};
use std::{fs, path::PathBuf};

pub struct StateDir(Scratch);

impl StateDir {
    pub fn new() -> Result<Self, Fault> {
        let state = Self(Scratch::new()?);
        fs::create_dir(state.path()).doing("cannot make a state folder")?;
        Ok(state)
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("state")
    }

    fn saved(&self) -> PathBuf {
        self.0.path().join("saved")
    }

    pub fn save(&self) -> Result<(), Fault> {
        let options = CopyOptions::new().copy_inside(true);
        copy(self.path(), self.saved(), &options)
            .map(drop)
            .doing("cannot copy a signer's `state_dir`")
    }

    /// Undoes what was written since [`Self::save`], if that has been called.
    pub fn roll_back(&self) -> Result<(), Fault> {
        if !self.saved().exists() {
            return Ok(());
        }
        fs::remove_dir_all(self.path())
            .and_then(|()| fs::rename(self.saved(), self.path()))
            .doing("cannot put back a signer's `state_dir`")
    }
}
