//! The output of `--json`, as `docs/coverage.md` describes it.

use coverage::{Finding, Reach, Report, api_name};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document<'a> {
    ran: usize,
    total: usize,
    percent: f64,
    complete: bool,
    skipped: &'a [String],
    changed_classes: Vec<&'a str>,
    widen: Vec<Widening<'a>>,
    sites: Vec<Site<'a>>,
}

#[derive(Serialize)]
struct Widening<'a> {
    package: &'a str,
    class: &'a str,
    used: usize,
    declared: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Site<'a> {
    reach: &'static str,
    constant: bool,
    api: String,
    method_reference: bool,
    location: &'a str,
    class: &'a str,
    method: &'a str,
    descriptor: &'a str,
    bytecode_index: u16,
    source_file: Option<&'a str>,
    line: Option<u16>,
}

impl<'a> Document<'a> {
    pub fn new(report: &'a Report) -> Self {
        let totals = report.totals();
        let widen = report.models.iter().map(|model| Widening {
            package: model.package(),
            class: &model.class,
            used: model.used,
            declared: model.declared,
        });
        Document {
            ran: totals.ran,
            total: totals.sites,
            percent: totals.percent(),
            complete: report.skipped.is_empty(),
            skipped: &report.skipped,
            changed_classes: report.changed.iter().map(|class| &**class).collect(),
            widen: widen.collect(),
            sites: report.findings.iter().map(Site::new).collect(),
        }
    }
}

impl<'a> Site<'a> {
    fn new(finding: &'a Finding) -> Self {
        let site = &finding.site;
        let (method, descriptor) = site.method.split_at(site.method_name().len());
        Site {
            reach: match finding.reach {
                Reach::Ran => "ran",
                Reach::MethodRan => "method-ran",
                Reach::ClassLoaded => "class-loaded",
                Reach::NotLoaded => "not-loaded",
            },
            constant: finding.is_constant,
            api: api_name(site.api),
            method_reference: site.is_reference,
            location: &finding.location,
            class: &finding.class,
            method,
            descriptor,
            bytecode_index: site.offset,
            source_file: finding.source_file.as_deref(),
            line: site.line,
        }
    }
}
