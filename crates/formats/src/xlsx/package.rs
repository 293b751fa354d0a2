//! The parts of a workbook that list its sheets and styles.

use super::preamble::{DECLARATION, MAIN};
use super::sheet::Sheet;
use super::styles::Styles;
use crate::markup::escaped;

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const CONTENT: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// `number` is from 1.
pub fn sheet_path(number: usize) -> String {
    format!("xl/worksheets/sheet{number}.xml")
}

/// Every part but the sheets, by name.
pub fn parts(sheets: &[Sheet], styles: &Styles) -> [(&'static str, String); 5] {
    let each = |text: &dyn Fn(usize, &Sheet) -> String| {
        (1..).zip(sheets).map(|(number, sheet)| text(number, sheet)).collect::<String>()
    };
    let relation = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let relations = |all: String| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#);
    let content =
        |part: &str, kind: &str| format!(r#"<Override PartName="/{part}" ContentType="{CONTENT}.{kind}+xml"/>"#);

    let list = each(&|number, sheet| {
        format!(r#"<sheet name="{}" sheetId="{number}" r:id="rId{number}"/>"#, escaped(&sheet.plan.name))
    });
    let names = each(&|number, sheet| sheet.defined_names(number - 1));
    let workbook = format!(
        r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><bookViews><workbookView/></bookViews><sheets>{list}</sheets><definedNames>{names}</definedNames></workbook>"#
    );
    let sheet_relations =
        each(&|number, _| relation(&format!("rId{number}"), "worksheet", &sheet_path(number)["xl/".len()..]));
    let types = format!(
        r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{}{}{}</Types>"#,
        content("xl/workbook.xml", "sheet.main"),
        content("xl/styles.xml", "styles"),
        each(&|number, _| content(&sheet_path(number), "worksheet")),
    );
    [
        ("xl/workbook.xml", workbook),
        ("xl/styles.xml", styles.to_xml()),
        (
            "xl/_rels/workbook.xml.rels",
            relations(sheet_relations + &relation(&format!("rId{}", sheets.len() + 1), "styles", "styles.xml")),
        ),
        ("_rels/.rels", relations(relation("rId1", "officeDocument", "xl/workbook.xml"))),
        ("[Content_Types].xml", types),
    ]
    .map(|(name, text)| (name, format!("{DECLARATION}{text}")))
}
