//! Secrets that have an issuer's shape.

use super::*;

/// The kind, and a template in which `«»` enclose the secret if it is not the whole.
pub const SECRETS: &[(&str, &str)] = &[
    ("1password-token", "ops_eyJ{250}="),
    ("age-key", "AGE-SECRET-KEY-1{58u}"),
    ("alibaba-access-key", "LTAI{20}"),
    ("anthropic-key", "sk-ant-api03-{40}-{50}_{3}"),
    ("artifactory-token", "AKCp{69}"),
    ("artifactory-token", "cmVmd{59}"),
    ("atlassian-token", "ATATT3{170}-{6}={8u}"),
    ("auth-header", "Authorization: Bearer «{32}»"),
    ("auth-header", "'authorization': 'Basic «{14}==»'"),
    ("auth-header", "Proxy-Authorization: «{40x}»"),
    ("aws-access-key", "AKIA{16u}"),
    ("aws-bedrock-key", "ABSK{126}=="),
    ("aws-bedrock-key", "bedrock-api-key-{200}"),
    ("aws-secret-key", "aws_secret_access_key = «{20}/{19}»"),
    ("aws-secret-key", "\"SecretAccessKey\": \"«{20}+{19}»\""),
    ("aws-session-token", "aws_session_token = «{90}/{200}+{9}=»"),
    ("aws-session-token", "?X-Amz-Security-Token=«{90}%2F{200}%3D»&X-Amz-Expires=60"),
    ("azure-key", "AccountKey=«{86}==»;"),
    ("azure-key", "{40}/{35}+ASt{6}=="),
    ("azure-key", "{52}JQQJ99{18}AZDO{4}"),
    ("brevo-key", "xkeysib-{64x}-{16}"),
    ("cargo-token", "cio{32}"),
    ("cloudflare-token", "cfut_{40}{8x}"),
    ("databricks-token", "dapi{32x}"),
    ("digitalocean-token", "dop_v1_{64x}"),
    ("docker-token", "dckr_pat_{27}"),
    ("doppler-token", "dp.pt.{43}"),
    ("dynatrace-token", "dt0c01.{24u}.{64u}"),
    ("entra-secret", "{3}8Q~{10}.{10}~{12}"),
    ("facebook-token", "EAAC{150}"),
    ("fly-token", "fm2_{120}=="),
    ("github-token", "ghp_{36}"),
    ("github-token", "github_pat_{22}_{59}"),
    ("github-token", "ghs_12345_eyJ{33}.{300}-{90}.{86}"),
    ("github-token", "https://«ghp_{36}»:x-oauth-basic@example.com"),
    ("github-token", "Authorization: token «ghp_{36}»"),
    ("gitlab-token", "glpat-{27}.{9}"),
    ("google-api-key", "AIza{20}-{14}"),
    ("google-oauth", "GOCSPX-{28}"),
    ("grafana-token", "glsa_{32}_{8x}"),
    ("groq-key", "gsk_{52}"),
    ("heroku-key", "HRKU-AA{58}"),
    ("huggingface-token", "hf_{34}"),
    ("jwt", "eyJ{17}.eyJ{40}.{43}"),
    ("linear-key", "lin_api_{40}"),
    ("new-relic-key", "NRAK-{27u}"),
    ("notion-token", "ntn_12345678901{35}"),
    ("npm-token", "npm_{36}"),
    ("nuget-key", "oy2{43l}"),
    ("openai-key", "sk-proj-{60}_{70}"),
    ("openai-key", "sk-{48}"),
    ("openrouter-key", "sk-or-v1-{64x}"),
    ("openshift-token", "sha256~{43}"),
    ("perplexity-key", "pplx-{48}"),
    ("planetscale-token", "pscale_pw_{43}"),
    ("postman-key", "PMAK-{24x}-{34x}"),
    ("private-key", "-----BEGIN {3u} PRIVATE KEY-----\n{64}\n{64}\n{6}==\n-----END RSA PRIVATE KEY-----"),
    ("private-key", "-----BEGIN {3u} PRIVATE KEY-----\\n{64}\\n{8}\\n-----END PRIVATE KEY-----"),
    (
        "private-key",
        "-----BEGIN {2u} PRIVATE KEY-----\r\nE   {64}\r\nE   {4}\r\nE   -----END EC PRIVATE KEY-----",
    ),
    ("private-key", "«-----BEGIN {3u} PRIVATE KEY-----\n{64}\n{64}»\nFAILED test_cut\n1 failed"),
    ("private-key", "client-key-data: «LS0tLS1CRUdJTiBSU0EgUFJJ{400}=»"),
    ("pulumi-token", "pul-{40x}"),
    ("pypi-token", "pypi-{90}"),
    ("rubygems-key", "rubygems_{48x}"),
    ("sendgrid-key", "SG.{22}.{43}"),
    ("sentry-token", "sntrys_{60}=_{43}"),
    ("shopify-token", "shpat_{32x}"),
    ("slack-token", "xoxb-1234567890-1234567890123-{24}"),
    ("slack-webhook", "https://«hooks.slack.com/services/T{8u}/B{10u}/{24}»"),
    ("sonar-token", "squ_{40x}"),
    ("sourcegraph-token", "sgp_{16x}_{40x}"),
    ("square-token", "sq0atp-{22}"),
    ("stripe-key", "sk_live_{24}"),
    ("stripe-key", "whsec_{32}"),
    ("supabase-key", "sb_secret_{22}_{8}"),
    ("teams-webhook", "https://a.webhook.office.com/webhookb2/a@b«/IncomingWebhook/{32x}/{36x}»"),
    ("terraform-token", "{14}.atlasv1.{67}"),
    ("twilio-key", "SK{32x}"),
    ("url-password", "postgres://app:«{6}@#{6}»@db.example.com:5432/app"),
    ("url-password", "redis://:«{12}»@cache"),
    ("url-password", r"mysql:\/\/app:«{12}»@db\/app"),
    ("url-password", "jdbc:oracle:thin:scott/«{12}»@//db:1521/app"),
    ("url-password", "app:«p#{12}»@tcp(db:3306)/app"),
    ("url-password", "curl -u 'app:«Plum7q{9}»' example.com"),
    ("vault-token", "hvs.{95}"),
];

const ORDINARY: &[&str] = &[
    "commit {40x} sha256:{64x} {8x}-{4x}-{4x}-{4x}-{12x}",
    "the password is wrong; reset your token",
    "test_highs_and_lows_are_computed_for_every_single_day ghs_are_not_what_this_test_is_all_about",
    "task-{48} npm_config_registry_is_a_long_variable_name hf_hub_download",
    "pk_live_{24} sb_publishable_{30} AIDA{16u} AROA{16u} ASIAN",
    "xoxb-your-token-goes-here ghp_<your token> sk-ant-...",
    "Authorization: Bearer <token>, Authorization: Bearer $API_TOKEN, Authorization: Bearer YOUR_API_TOKEN",
    "Authorization: Bearer undefined; authorization: required for this endpoint",
    "test authorization::tests::rejects_an_expired_session_2 ... ok",
    "https://user:password@example.com https://user:***@example.com https://ci:$TOKEN@example.com",
    "http://localhost:8080/a@b http://localhost:8080?to=a@b ssh://git@example.com:22/x",
    "docker run -u 10000001:10000001 -u node:node; curl -u ci:$TOKEN; %s:%s@tcp(%s)",
    "docker://alpine:3.20@sha256:{64x}",
    "-----BEGIN CERTIFICATE-----\n{64}\n-----END CERTIFICATE-----",
    "expected '-----BEGIN PRIVATE KEY-----' at the start of the file",
    "{10}/cio{32}+{10} eyJ{60}",
];

#[test]
fn every_kind_has_an_example() {
    let mut shown: Vec<_> =
        SECRETS.iter().chain(named::SECRETS).map(|(kind, _)| *kind).chain(["env"]).collect();
    shown.sort_unstable();
    shown.dedup();
    assert_eq!(shown, kinds());
}

#[test]
fn each_shape_is_masked() {
    assert_all_masked(SECRETS);
}

#[test]
fn ordinary_text_is_untouched() {
    assert_all_untouched(ORDINARY);
}

#[test]
fn escapes_and_colours_do_not_hide_a_token() {
    for before in ["\\n", "%3D", "\x1b[32m", "KEY_"] {
        let text = generate(&format!("{before}npm_{{36}}."), &mut Rng::with_seed(6));
        assert_eq!(mask(&text), format!("{before}[redacted:npm-token]."));
    }
}
