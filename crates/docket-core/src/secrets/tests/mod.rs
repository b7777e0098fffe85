//! Every value here is made when the test runs, so that no scanner takes these files for a leak.

mod known;
mod named;
mod search;
mod shapes;
mod streams;

use fastrand::Rng;

use super::*;

/// `template` with each `{N}` as N random letters and digits; `{Nx}` is hex, `{Nu}` upper and `{Nl}` lower case.
fn generate(template: &str, random: &mut Rng) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (hole, literal) = part.split_once('}').unwrap_or_default();
        let Ok(length) = hole.trim_end_matches(['x', 'u', 'l']).parse::<usize>() else {
            text.extend(["{", part]);
            continue;
        };
        text.extend((0..length).map(|_| match hole.chars().last() {
            Some('x') => random.digit(16),
            Some('u') => random.uppercase(),
            Some('l') => random.lowercase(),
            _ => random.alphanumeric(),
        }));
        text.push_str(literal);
    }
    text
}

fn stream<'a>(pieces: impl IntoIterator<Item = &'a [u8]>, known: &Known) -> String {
    let (mut masker, mut masked) = (Masker::new(known.clone()), Vec::new());
    pieces.into_iter().for_each(|piece| masker.push(piece, &mut masked));
    masker.finish(b"", &mut masked);
    String::from_utf8(masked).unwrap()
}

/// Checks that what `«»` enclose in `marked` is masked as `kind` and nothing else is, whether the text arrives
/// whole, split at any byte, or byte by byte. Masking the result again must find nothing.
#[track_caller]
fn assert_masks(known: &Known, kind: &str, marked: &str) {
    let line = format!("got {marked}, é\n");
    let text = line.replace(['«', '»'], "");
    let parts = line.split(['«', '»']).enumerate();
    let mask = format!("[redacted:{kind}]");
    let masked: String = parts.map(|(index, part)| if index % 2 == 0 { part } else { &mask }).collect();
    assert_eq!(known.mask(&text), masked, "{marked}");
    assert_eq!(known.find(masked.as_bytes()), [], "{masked}");
    for at in 0..text.len() {
        let (head, tail) = text.as_bytes().split_at(at);
        assert_eq!(stream([head, tail], known), masked, "split at {at}");
    }
    assert_eq!(stream(text.as_bytes().chunks(1), known), masked);
}

fn assert_all_masked(examples: &[(&str, &str)]) {
    let mut random = Rng::with_seed(1);
    for (kind, template) in examples {
        let text = generate(template, &mut random);
        assert_masks(&Known::default(), kind, &if text.contains('«') { text } else { format!("«{text}»") });
    }
}

fn assert_all_untouched(templates: &[&str]) {
    let mut random = Rng::with_seed(2);
    for template in templates {
        assert_masks(&Known::default(), "", &generate(template, &mut random));
    }
}
