//! `log-capture`: what happened when this command ran?

mod capture;
mod ending;
mod environment;
mod flags;
mod launch;
mod plan;
mod platform;
mod probe;
mod redaction;
mod run;
mod shipment;
mod store;
mod stored;
mod tree;

fn main() -> std::process::ExitCode {
    flags::TOOL.main(|options, operands| match &options.files {
        Some(log) => shipment::list(log, &options, &operands),
        None => capture::capture(&plan::Plan::new(options, operands)?),
    })
}
