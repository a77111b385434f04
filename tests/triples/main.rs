//! Authenticated triples: the command and its files, the library call, and the statement.
#![cfg(unix)]

mod command;
#[path = "../common/mod.rs"]
mod common;
mod library;
mod reader;
mod statement;
