//! PDFs and workbooks: which part of one is read, and its password.

use std::sync::Mutex;

use console::Term;
use fanfold_mapping::{DocumentSettings, Pdf, Sheet};
use fanfold_protocol::{Code, Diagnostic};

/// An argument would show in the list of processes and in the shell's history.
pub const PASSWORD: &str = "FANFOLD_PASSWORD";

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "PDF and workbooks")]
pub struct DocumentOptions {
    /// The pages of a PDF to read, such as 2-5,8,10-
    #[arg(long, value_name = "PAGES", value_parser = pages)]
    pages: Option<String>,
    /// The sheet of a workbook to read
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

fn pages(argument: &str) -> Result<String, &'static str> {
    let pdf = Pdf { pages: Some(argument.into()), ..Pdf::default() };
    pdf.page_ranges().map(|_| argument.into()).ok_or("write pages and ranges, such as 2-5,8,10-")
}

impl DocumentOptions {
    pub fn applied_to(&self, mut settings: DocumentSettings) -> DocumentSettings {
        if self.pages.is_some() {
            settings.pdf = Some(Pdf { pages: self.pages.clone(), ..settings.pdf.unwrap_or_default() });
        }
        if self.sheet.is_some() {
            settings.sheet = Some(Sheet { name: self.sheet.clone(), ..settings.sheet.unwrap_or_default() });
        }
        settings
    }
}

/// A password is asked for once on a terminal, and kept only for as long as the command runs.
pub fn use_readers() {
    let password = Mutex::new(std::env::var(PASSWORD).ok());
    fanfold_sources::use_documents(Box::new(move |bytes| {
        let is_locked = |error: &Diagnostic| error.code == Code::Password;
        let locked = match fanfold_documents::open(bytes.clone(), "") {
            Err(error) if is_locked(&error) => error,
            opened => return opened,
        };
        let (mut password, terminal) = (password.lock().expect("nothing here panics"), Term::stderr());
        if password.is_none() && terminal.is_term() {
            *password = terminal.write_str("The PDF's password: ").and_then(|()| terminal.read_secure_line()).ok();
        }
        password.as_ref().map_or(Err(locked), |password| fanfold_documents::open(bytes, password))
    }));
}
