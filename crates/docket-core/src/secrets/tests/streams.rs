//! Properties of masking a stream.

use super::*;

#[test]
fn output_with_no_secret_is_copied_byte_for_byte() {
    let mut random = Rng::with_seed(3);
    let markers: Vec<_> = crate::secrets::shapes::SHAPES.iter().flat_map(|shape| shape.markers).collect();
    let mut text = Vec::new();
    for _ in 0..20_000 {
        let marker = random.choice(&markers).unwrap().as_bytes();
        text.extend(&marker[..random.usize(..=marker.len())]);
        text.extend((0..random.usize(..8)).map(|_| random.u8(..)));
        text.push(b'\n');
    }
    let (mut masker, mut masked, mut rest) = (Masker::default(), Vec::new(), &text[..]);
    while !rest.is_empty() {
        masker.push(rest.split_off(..random.usize(..300).min(rest.len())).unwrap(), &mut masked);
        if random.bool() {
            masker.pause(&mut masked);
        }
    }
    masker.finish(b"", &mut masked);
    assert!(masked == text);
}

#[test]
fn secrets_that_touch_and_overlap_are_masked_alike_however_they_arrive() {
    let mut random = Rng::with_seed(4);
    let secrets = [shapes::SECRETS, named::SECRETS].concat();
    for _ in 0..300 {
        let mut text = String::new();
        for _ in 0..6 {
            text += &generate(random.choice(&secrets).unwrap().1, &mut random).replace(['«', '»'], "");
            text += random.choice(["", "", " ", ".", "\n", "="]).unwrap();
        }
        let start = random.usize(..text.len() - 20);
        let known = Known::of_values([text.as_bytes()[start..start + 20].to_vec()]);
        let pieces = text.as_bytes().chunks(random.usize(1..90));
        assert_eq!(stream(pieces, &known), known.mask(&text), "{text}");
    }
}

#[test]
fn a_token_of_any_length_leaves_no_tail() {
    let text = generate("a ghp_{200000} b", &mut Rng::with_seed(5));
    assert_eq!(stream(text.as_bytes().chunks(5000), &Known::default()), "a [redacted:github-token] b");
    assert_eq!(find(text.as_bytes())[0].range, 2..text.len() - 2);
}

#[test]
fn a_pause_lets_a_prompt_through_but_not_the_start_of_a_secret() {
    for (text, shown) in [
        ("Continue", "Continue"),
        ("....F", "....F"),
        ("is ghp_Ab", "is "),
        ("is corr", "is "),
        ("Password: ", "Password: "),
        ("API key", "API key"),
        ("Password: x7", ""),
    ] {
        let (mut masker, mut masked) = (Masker::with_values([b"correct horse".to_vec()]), Vec::new());
        masker.push(text.as_bytes(), &mut masked);
        masker.pause(&mut masked);
        assert_eq!(str::from_utf8(&masked), Ok(shown));
    }
}
