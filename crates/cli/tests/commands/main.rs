//! The real binary, as its users run it. What needs bash or signals runs only where they are.

mod bank_files;
mod batches;
mod converting;
#[cfg(unix)]
mod documentation;
mod folder;
mod hand_over;
#[cfg(target_os = "linux")]
mod harm;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod pdf;
#[cfg(unix)]
mod pipe;
mod readers;
mod released;
mod workbooks;
