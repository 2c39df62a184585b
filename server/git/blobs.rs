//! Reads many files of the history through one git process.

use std::io::{
    BufRead, BufReader, Read, Write, {self},
};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::{Failure, command};

pub enum Blob {
    Bytes(Vec<u8>),
    /// It holds the size in bytes.
    TooLarge(usize),
    Missing,
}

pub struct Blobs {
    git: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    pub fn open(folder: &Path) -> Result<Blobs, Failure> {
        let mut command = command(folder);
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut git = command.spawn().map_err(Failure::NotStarted)?;
        let (input, output) = git.stdin.take().zip(git.stdout.take()).expect("both are piped");
        Ok(Blobs { git, input, output: BufReader::new(output) })
    }

    /// `object` is an id that git gave. A blob of more than `largest` bytes is never held in memory.
    pub fn find(&mut self, object: &str, largest: usize) -> Result<Blob, Failure> {
        self.ask(object, largest)
            .map_err(|error| Failure::Refused(format!("{object} cannot be read: {error}")))
    }

    /// As `find`, for a blob that must be there. `None` when it is too large.
    pub fn read(&mut self, object: &str, largest: usize) -> io::Result<Option<Vec<u8>>> {
        match self.ask(object, largest)? {
            Blob::Bytes(bytes) => Ok(Some(bytes)),
            Blob::TooLarge(_) => Ok(None),
            Blob::Missing => Err(io::Error::other(format!("the repository lacks the object {object}"))),
        }
    }

    fn ask(&mut self, object: &str, largest: usize) -> io::Result<Blob> {
        self.input.write_all(format!("{object}\n").as_bytes())?;
        let mut heading = String::new();
        if self.output.read_line(&mut heading)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let Some(size) = heading.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok()) else {
            return Ok(Blob::Missing);
        };
        // A line feed follows the content.
        if size > largest {
            io::copy(&mut self.output.by_ref().take(size as u64 + 1), &mut io::sink())?;
            return Ok(Blob::TooLarge(size));
        }
        let mut bytes = vec![0; size + 1];
        self.output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Blob::Bytes(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}
