//! Data must never be taken for a layout.

use fanfold_layouts::is_layout;
use serde_json::Value;

use crate::json_files;

#[test]
fn data_that_looks_like_a_layout_is_none() {
    let texts = [
        "name,length\nNile,6650\nAmazon,6400\nYangtze,6300\n",
        "name,start,end\nBaroque,1600,1750\nClassical,1750,1820\nRomantic,1820,1910\n",
        "name,size,type\nnotes,12,text\nphoto,3400,image\n",
        "Item        Size  Price\nBolt           4   0.10\nNut            4   0.05\n",
        "Pos  Name     Points\n  1  Ann          30\n  2  Bo           28\n  3  Cy           21\n",
        "1  Ann  1\n2  Bo   1\n3  Cy   1\n",
        "05 PICTURE FRAME      12.50\n06 PICTURE HOOK        0.20\n",
        "input;output\n1;2\n3;4\n",
        "INPUT 2024;12;x\nOUTPUT 2024;13;y\n",
        "DATA LIST\n001 Ann\n002 Bo 01/02\n",
        "",
        include_str!("../../../../web/samples/register.txt"),
        include_str!("../../../../web/samples/stock.txt"),
    ];
    let taken: Vec<&str> = texts.into_iter().filter(|text| is_layout(text)).collect();
    assert_eq!(taken, [""; 0]);
}

#[test]
fn no_case_of_the_engine_reads_or_writes_a_layout() {
    let cases = json_files("cases").flat_map(|text| serde_json::from_str::<Vec<Value>>(&text).unwrap());
    for case in cases {
        for text in ["input", "output"].iter().filter_map(|key| case[key].as_str()) {
            assert!(!is_layout(text), "{}", case["name"]);
        }
    }
}
