//! A PDF's pages as drawings. What is damaged or too large is refused here, since the interpreter would pass over it.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fanfold_mapping::{Code, Diagnostic, Repair, limits};
use flate2::read::DeflateDecoder;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};
use hayro_interpret::hayro_syntax::{DecryptionError, Filter, LoadPdfError, Pdf};
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt, interpret,
    interpret_page,
};

use super::drawing::Drawing;

/// The most that deflate makes of a byte.
const DEFLATE_RATIO: usize = 1032;
/// How far past its type a stream's data is looked for.
const DICTIONARY_BYTES: usize = 4096;
/// Forms within forms.
const FORM_DEPTH: usize = 50;

pub fn damaged(how: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::refusal(Code::Damaged, format!("the PDF is damaged: {how}. Get a fresh copy."))
}

fn too_large(what: &str) -> Diagnostic {
    let message =
        format!("{what} unpacks to more than {} MB. Print the PDF to a new one.", limits::PDF_PART_BYTES / 1_000_000);
    Diagnostic::refusal(Code::TooLarge, message)
}

/// Up to just past the limit, and whether it is whole. The checksum is not asked for, since writers often leave it out.
fn inflated(packed: &[u8]) -> (Vec<u8>, bool) {
    let (mut bytes, body) = (Vec::new(), packed.get(2..).unwrap_or_default());
    let is_whole = DeflateDecoder::new(body).take(limits::PDF_PART_BYTES as u64 + 1).read_to_end(&mut bytes).is_ok();
    (bytes, is_whole)
}

/// Whether unpacking it so many times stays within the limit.
fn is_small(packed: &[u8], times: usize) -> bool {
    packed.len().saturating_mul(DEFLATE_RATIO.saturating_pow(times as u32)) <= limits::PDF_PART_BYTES
        || (times > 0 && is_small(&inflated(packed).0, times - 1))
}

pub fn open(bytes: Vec<u8>, password: &str) -> Result<Pdf, Diagnostic> {
    let places = |word: &'static [u8]| memchr::memmem::find_iter(&bytes, word);
    if places(b"%%EOF").last().is_none_or(|last| memchr::memmem::find(&bytes[last..], b" obj").is_some()) {
        return Err(damaged("it is cut off"));
    }
    // These are unpacked as the file is opened.
    for rest in places(b"/ObjStm").chain(places(b"/XRef")).map(|place| &bytes[place..]) {
        let packed = memchr::memmem::find(&rest[..rest.len().min(DICTIONARY_BYTES)], b"stream")
            .map_or(&[][..], |at| rest[at + "stream".len()..].trim_ascii_start());
        if inflated(packed).0.len() > limits::PDF_PART_BYTES {
            return Err(too_large("its list of objects"));
        }
    }
    if places(b"/Page").nth(limits::PDF_PAGES * 2).is_some() {
        return Err(too_many_pages());
    }
    let pdf = Pdf::new_with_password(bytes, password).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            let message =
                if password.is_empty() { "the PDF has a password." } else { "that is not the PDF's password." };
            Diagnostic::refusal(Code::Password, message).with_repair(Repair::GivePassword)
        }
        LoadPdfError::Decryption(_) => damaged("its encryption is of no known kind"),
        LoadPdfError::Invalid => damaged("its pages cannot be found"),
    })?;
    let stated =
        pdf.xref().get::<Dict>(pdf.xref().root_id()).and_then(|root| root.get::<Dict>("Pages")?.get::<usize>("Count"));
    let (found, stated) = (pdf.pages().len(), stated.unwrap_or(0));
    if found.max(stated) > limits::PDF_PAGES {
        return Err(too_many_pages());
    } else if found < stated.max(1) {
        return Err(damaged(format_args!("only {found} of its {stated} pages can be found")));
    }
    // Pictures are never unpacked.
    let is_large = |stream: &Stream| {
        let times = stream.filters().iter().filter(|filter| **filter == Filter::FlateDecode).count();
        stream.dict().get::<Name>("Subtype").as_deref() != Some(b"Image") && !is_small(&stream.raw_data(), times)
    };
    if pdf.objects().into_iter().any(|object| matches!(&object, Object::Stream(stream) if is_large(stream))) {
        return Err(too_large("a part of it"));
    }
    Ok(pdf)
}

fn too_many_pages() -> Diagnostic {
    Diagnostic::refusal(Code::TooLarge, format!("a PDF may have at most {} pages. Split it.", limits::PDF_PAGES))
}

/// None if it cannot be unpacked to its end.
fn unpacked(stream: &Stream) -> Option<Vec<u8>> {
    if stream.filters()[..] != [Filter::FlateDecode] || stream.dict().contains_key("DecodeParms") {
        return stream.decoded_data().ok().map(Vec::from);
    }
    let packed = stream.raw_data();
    let (bytes, is_whole) = inflated(&packed);
    (is_whole || packed.trim_ascii().is_empty()).then_some(bytes)
}

fn contents(page: &Page, number: usize) -> Result<Vec<u8>, Diagnostic> {
    let streams: Vec<Option<Stream>> = match page.raw().get::<Array>("Contents") {
        Some(list) => {
            let found: Vec<Stream> = list.filter_iter().collect();
            (0..list.raw_iter().count()).map(|nth| found.get(nth).cloned()).collect()
        }
        None => Vec::from_iter(page.raw().contains_key("Contents").then(|| page.raw().get("Contents"))),
    };
    let mut bytes = Vec::new();
    for stream in streams {
        bytes.extend(
            stream.as_ref().and_then(unpacked).ok_or_else(|| damaged(format_args!("page {number} cannot be read")))?,
        );
        bytes.push(b'\n');
        if bytes.len() > limits::PDF_PART_BYTES {
            return Err(too_large(&format!("page {number}")));
        }
    }
    Ok(bytes)
}

/// The bytes to interpret, with each form as often as it is drawn. A form that draws itself has no end.
fn work(content: &[u8], resources: &Resources, known: &mut BTreeMap<ObjectIdentifier, usize>, depth: usize) -> usize {
    let (mut operations, mut sum) = (TypedIter::new(content), content.len());
    while let Some(operation) = operations.next().filter(|_| !resources.x_objects.is_empty()) {
        let TypedInstruction::XObject(name) = operation else { continue };
        let form = resources
            .get_x_object(name.0)
            .filter(|form| form.dict().get::<Name>("Subtype").as_deref() == Some(b"Form"));
        let Some(form) = form else { continue };
        if !known.contains_key(&form.obj_id()) {
            known.insert(form.obj_id(), usize::MAX);
            let own = form.dict().get::<Dict>("Resources").map(Resources::new);
            let inner = unpacked(&form).filter(|_| depth < FORM_DEPTH);
            let more =
                inner.map_or(usize::MAX, |inner| work(&inner, own.as_ref().unwrap_or(resources), known, depth + 1));
            known.insert(form.obj_id(), more);
        }
        sum = sum.saturating_add(known[&form.obj_id()]);
    }
    sum
}

pub fn draw<'a>(page: &Page<'a>, number: usize, cache: &InterpreterCache<'a>) -> Result<(Drawing, Rect), Diagnostic> {
    let content = contents(page, number)?;
    match work(&content, page.resources(), &mut BTreeMap::new(), 0) {
        usize::MAX => return Err(damaged(format_args!("a part of page {number} cannot be read"))),
        bytes if bytes > limits::PDF_PART_BYTES => return Err(too_large(&format!("page {number}"))),
        _ => {}
    }
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.min(limits::PDF_POINTS as f32).into(), height.into());
    let has_lost_font = Arc::new(AtomicBool::new(false));
    let lost = has_lost_font.clone();
    let settings = InterpreterSettings {
        render_content: RenderContent::ANNOTATIONS,
        warning_sink: Arc::new(move |warning| {
            lost.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
        }),
        ..InterpreterSettings::default()
    };
    let mut context = Context::new(page.initial_transform(true).to_kurbo(), bounds, cache, page.xref(), settings);
    let mut drawing = Drawing::new(bounds);
    // The page itself would keep all that it has unpacked, so it draws only its form fields.
    interpret(TypedIter::new(&content), page.resources(), &mut context, &mut drawing);
    interpret_page(page, &mut context, &mut drawing);
    if has_lost_font.load(Ordering::Relaxed) {
        return Err(damaged(format_args!("a font on page {number} cannot be read")));
    }
    Ok((drawing, bounds))
}
