//! Seed generation against one cheating party, on the real code.

mod cheats;
mod defences;
mod rig;
