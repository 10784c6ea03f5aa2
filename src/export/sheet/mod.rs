//! A formula as a calculator sheet, with only the functions that Excel, Google Sheets and LibreOffice share.

mod book;
mod expressions;
mod inputs;
mod layout;
mod lists;
mod numbers;
mod scalar;
mod translator;

pub(super) use layout::workbook;
