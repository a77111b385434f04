//! `tbbs exercise`.

use super::{
    corpus::listing,
    options::program,
    output::{all_written, print, write_file, write_folder},
    progress::Progress,
    reports,
    salvage::{Shelf, salvaging},
    status::{Status, Stop, good_if, usage},
};
use crate::{
    input::{is_json, is_rhai},
    report::{
        Entry, EntryResult, explain, html,
        text::{Ink, Palette, csv, plain, wrap},
    },
    statements::{
        catalogue::Catalogue,
        exercise::{Exercise, Mark, RULES, Refutation, TASK, built_in},
    },
    uc::Estimate,
};
use itertools::Itertools;
use serde_json::json;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write an exercise into a folder of its name, and print its task
    Start {
        /// A name or a number from `tbbs exercise`, or a teacher's folder
        name: String,
        /// Write it here instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Mark answers; the exit status is 0 only if all are right
    Check(Check),
}

#[derive(clap::Args)]
struct Check {
    /// A name or a number from `tbbs exercise`, or a teacher's folder
    name: String,
    /// Answers, or folders of them
    #[arg(required = true, value_name = "FILE")]
    answers: Vec<PathBuf>,
    /// Write one row for each answer
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with the runs that refute the wrong answers
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn main(catalogue: &Catalogue, Args { command }: Args, as_json: bool) -> Result<Status, Stop> {
    match command {
        None => listing(
            as_json,
            "exercises",
            built_in(),
            &["number", "name", "description"],
        ),
        Some(Command::Start { name, out }) => start(&name, out, as_json),
        Some(Command::Check(args)) => check(catalogue, args, as_json),
    }
}

fn start(name: &str, out: Option<PathBuf>, as_json: bool) -> Result<Status, Stop> {
    let exercise = Exercise::find(name).map_err(usage)?;
    let content = |file: &str| exercise.text(file).map(|text| text.content).map_err(usage);
    // With its goal, a student's copy of a teacher's exercise can check their answer.
    let goal = (!exercise.is_built_in()).then(|| RULES.into());
    let names = exercise.handout().map_err(usage)?.into_iter().chain(goal);
    let files: Vec<_> = names
        .map(|file| content(&file).map(|content| (file, content)))
        .try_collect()?;
    let folder = out.unwrap_or_else(|| exercise.name.clone().into());
    let answer = folder.join(exercise.answer_file()).display().to_string();
    let copy = Path::new(".").join(&folder).display().to_string();
    let name = if exercise.is_built_in() { name } else { &copy };
    let command = shell_words::join([program(), "exercise", "check", name, &answer]);
    let next = format!(
        "{}\nChange {answer}, and then run:\n  {command}",
        content(TASK)?
    );
    write_folder(&folder, &files, &next, as_json)
}

/// Every file below the paths, except hidden ones and copies of what the exercise hands out. A file of
/// the wrong type is marked too, and so is a folder with no answer, so that no student goes missing.
fn answers(exercise: &Exercise, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Stop> {
    let mut handout = exercise.handout().map_err(usage)?;
    handout.retain(|name| name != exercise.answer_file());
    handout.push(RULES.into());
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.depth() == 0 || !name.starts_with('.') && !handout.contains(&name)
    };
    let walk = |path| {
        walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
    };
    let file = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => (entry.depth() > 0 || !entry.file_type().is_dir()).then(|| entry.into_path()),
        Err(error) => error.path().map(PathBuf::from),
    };
    let found = paths
        .iter()
        .flat_map(walk)
        .filter_map(file)
        .unique()
        .collect_vec();
    // A folder comes just before what is in it.
    let is_a_leaf = |(index, path): &(usize, &PathBuf)| {
        !found
            .get(index + 1)
            .is_some_and(|next| next.starts_with(path))
    };
    let files = found
        .iter()
        .enumerate()
        .filter(is_a_leaf)
        .map(|(_, path)| path.clone())
        .collect_vec();
    match files.is_empty() {
        true => Err(usage("there is no answer there")),
        false => Ok(files),
    }
}

struct Marked {
    file: String,
    mark: Mark,
}

impl Marked {
    fn word(&self) -> &'static str {
        match self.mark {
            Mark::Right => "right",
            Mark::Wrong(_) => "wrong",
            Mark::Broken(_) => "broken",
        }
    }

    fn reason(&self) -> &str {
        match &self.mark {
            Mark::Right => "",
            Mark::Wrong(refutation) => &refutation.why,
            Mark::Broken(cause) => cause,
        }
    }

    fn refutation(&self) -> Option<&Refutation> {
        if let Mark::Wrong(refutation) = &self.mark {
            Some(refutation)
        } else {
            None
        }
    }
}

fn check(catalogue: &Catalogue, args: Check, as_json: bool) -> Result<Status, Stop> {
    let exercise = Exercise::find(&args.name).map_err(usage)?;
    let mut files = answers(&exercise, &args.answers)?;
    // The last marking may have left its reports among the answers.
    let reports = || args.csv.iter().chain(&args.html);
    let is_report = |file: &PathBuf| {
        !is_rhai(file)
            && !is_json(file)
            && reports().any(|report| {
                report
                    .canonicalize()
                    .is_ok_and(|report| file.canonicalize().is_ok_and(|file| file == report))
            })
    };
    files.retain(|file| !is_report(file));
    reports::check(
        reports(),
        &files.iter().map(PathBuf::as_path).collect::<Vec<&Path>>(),
    )?;

    let work = |shelf: &Shelf<Vec<Marked>>| {
        let progress = Progress::start(Some(files.len() as u64), Estimate::default());
        for file in &files {
            let mark = exercise.mark(catalogue, file).map_err(usage)?;
            shelf.change(|marked| {
                marked.push(Marked {
                    file: file.display().to_string(),
                    mark,
                })
            });
            progress.bar.inc(1);
        }
        Ok(())
    };
    salvaging(work, |marked, extent| {
        if marked.is_empty() {
            return Status::Failed;
        }
        let all_right = marked.iter().all(|each| matches!(each.mark, Mark::Right));
        let table = args
            .csv
            .as_ref()
            .map(|path| write_file(path, &table(&exercise, &marked)));
        let shown = match as_json {
            true => format!("{:#}\n", document(&exercise, &marked, extent.is_complete())),
            false => text(&exercise, &marked, files.len()),
        };
        let page = args
            .html
            .as_ref()
            .map(|path| write_file(path, &page(&args.name, marked)));
        good_if(all_right).max(all_written(
            table.into_iter().chain(page).chain([print(&shown)]),
        ))
    })
}

fn table(exercise: &Exercise, marked: &[Marked]) -> String {
    let rows = marked
        .iter()
        .map(|each| [&each.file, &exercise.name, each.word(), each.reason()]);
    let header = ["file", "exercise", "mark", "reason"];
    csv([header]
        .into_iter()
        .chain(rows)
        .map(|row| row.map(String::from).into()))
}

fn document(exercise: &Exercise, marked: &[Marked], is_complete: bool) -> serde_json::Value {
    let answer = |each: &Marked| {
        let scenario = each
            .refutation()
            .map(|refutation| refutation.scenario.0.file());
        json!({ "file": each.file, "mark": each.word(), "reason": each.reason(), "scenario": scenario })
    };
    json!({ "version": 1, "complete": is_complete, "exercise": exercise.name, "answers": marked.iter().map(answer).collect_vec() })
}

fn page(name: &str, marked: Vec<Marked>) -> String {
    let entry = |Marked { file, mark }| {
        let Mark::Wrong(refutation) = mark else {
            return None;
        };
        Some(Entry {
            command: shell_words::join([program(), "exercise", "check", name, &file]),
            name: file.clone(),
            result: EntryResult::Ran(refutation.report),
            time: Duration::ZERO,
            file,
        })
    };
    html::page(&marked.into_iter().filter_map(entry).collect_vec())
}

/// A single answer gets the whole run that refutes it.
fn text(exercise: &Exercise, marked: &[Marked], total: usize) -> String {
    let palette = Palette::for_stdout();
    let mut out = Vec::new();
    for each in marked {
        let story = each.refutation().filter(|_| total == 1);
        out.extend(story.map(|refutation| explain::run(&refutation.report, palette)));
        let ink = if matches!(each.mark, Mark::Right) {
            Ink::Green
        } else {
            Ink::Red
        };
        out.push(format!(
            "{}  {}",
            palette.paint(ink, &format!("{:6}", each.word())),
            plain(&each.file)
        ));
        let reason = wrap(each.reason(), 92, 0)
            .into_iter()
            .filter(|line| !line.is_empty());
        out.extend(reason.map(|line| format!("        {line}")));
    }
    let right = marked
        .iter()
        .filter(|each| matches!(each.mark, Mark::Right))
        .count();
    let read = exercise
        .write
        .iter()
        .map(|name| format!("`{}`", plain(name)))
        .join(" and ");
    out.push(format!(
        "{right} of {total} right. An answer gives only its {read}; all else is the exercise's.\n"
    ));
    out.join("\n")
}
