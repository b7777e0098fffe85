//! Secrets that only a name gives away, and code that uses the same names.

use super::*;

pub const SECRETS: &[(&str, &str)] = &[
    // ADO.NET, ODBC, libpq, JDBC and Redis.
    ("password", "Server=db;User Id=app;Password=«sunflower»;Encrypt=true"),
    ("password", "Password=«a&b'{6}»;Data Source=db"),
    ("password", "Server=db; Password=«two words»; Pooling=true"),
    ("password", "Server=db;Password='«semi;colon»';Encrypt=true"),
    ("password", r#"{"Default": "Server=db;Password=«{12}»"}"#),
    ("password", "DRIVER={SQL Server};UID=app;PWD=«{p;{8}}»;"),
    ("password", "SERVER=db;uid=app;pwd=«sunflower»"),
    ("password", "host=db user=app password=«sunflower» dbname=depot"),
    ("password", "'password=«sunflower» host=db'"),
    ("password", "host=db password='«two words»' dbname=depot"),
    ("password", "jdbc:postgresql://db/depot?user=app&password=«p%40ss»&ssl=true"),
    ("password", "jdbc:mysql://db/depot?password=«sunflower»&amp;useSSL=false"),
    ("password", "cache:6380,password=«{20}=»,ssl=True"),
    // Shells, configuration files and dumps.
    ("password", "+ PGPASSWORD=«hunter2» psql"),
    ("password", "DEPLOY_PSW=«{12}»"),
    ("password", "mysql --password=«hunter2» depot"),
    ("password", "login --password «Plum7q{9}»"),
    ("password", "  password: «Plum7q{9}»"),
    ("password", "spring.datasource.password = «Summer2024!»"),
    ("password", "{'user': 'app', 'password': '«hunter2»'}"),
    ("password", r#"{\"db_password\": \"«Plum7q{9}»\"}"#),
    ("password", "- name: DB_PASSWORD\n  value: «Plum7q{9}»"),
    ("password", "<password>«Plum7q{9}»</password>"),
    ("password", r#"<add key="ClearTextPassword" value="«Plum7q{9}»" />"#),
    // ASGI, Go, Laravel, PHP, Java, HAR and JUnit XML.
    ("auth-header", "[(b'host', b'a'), (b'authorization', b'Bearer «{32}»')]"),
    ("auth-header", r#"http.Header{"Authorization":[]string{"Basic «{22}==»"}}"#),
    ("auth-header", "map[Accept:[*/*] Authorization:[Token «{40x}»]]"),
    ("auth-header", "\"authorization\" => array:1 [\n      0 => \"Basic «{22}==»\"\n    ]"),
    ("auth-header", "[authorization] => Array\n  (\n    [0] => Bearer «12|{40}»\n  )"),
    ("auth-header", "[\"HTTP_AUTHORIZATION\"]=>\n  string(30) \"Basic «{24}»\""),
    ("auth-header", "Headers = [Authorization:\"Basic «{24}»\"]"),
    ("auth-header", r#"{"name": "Authorization", "value": "Basic «{24}»"}"#),
    ("auth-header", "&quot;Authorization&quot;: &quot;Basic «{24}»&quot;"),
    ("auth-header", "\x1b[32m'Authorization'\x1b[39m: \x1b[32m'Basic «{24}»'"),
    ("auth-header", "expected 'Bearer «{32}»'"),
    ("token", "X-API-Key: «{32}»"),
    ("token", "(b'x-api-key', b'«{32x}»')"),
    ("token", "map[X-Api-Key:[«{32}»] X-Id:[1]]"),
    ("token", "x-functions-key: «{32}»"),
    ("token", "environ({'STRIPE_KEY': '«{32}»'})"),
    ("token", "PRIVATE-TOKEN: «{20}»"),
    ("token", "invalid API key: «{32}»"),
    ("token", "GET /a?access_token=«{32}»&page=2"),
    ("token", "//registry.example.com/:_authToken=«{8x}-{4x}-{4x}-{4x}-{12x}»"),
    ("token", "_auth=«{22}==»"),
    ("token", "const API_KEY: &str = \"«{32}»\";"),
    ("token", "Config { client_secret: Some(\"«{32}»\") }"),
    ("token", "SECRET_KEY = '«django-insecure-{9}(!{20}»'"),
    ("token", "secret_key_base: «{128x}»"),
    ("token", r#""SessionToken": "«{200}/{40}=»""#),
];

const CODE: &[&str] = &[
    "login(password=password)",
    "connect(host=host, user=user, password=pw, port=port)",
    "connect(host=host,password=pw2,port=port)",
    "    password=self.settings.db_password,",
    "dict(USER=user, PASSWORD=db_pass)",
    "login('bob', password='wrong'); login('bob', password=\"test123\")",
    "def login(user: str, password: str, token: Optional[str] = None) -> None:",
    "password = base64.b64decode(encoded); password = sha256Hex(input); self.password = password2",
    "pub password: Option<SecretVec<u8>>, token: proc_macro2::TokenStream2",
    "if password == confirmation && token != expectedAccessTokenForUser {",
    "f'host={host} password={password} dbname=x' 'Server=%s;Password=%s;' \"user=$USER password=$PASSWORD\"",
    "\"Server=db;Password=\" + password + \";\" `password=${password}&user=a` Password={0};Uid=a",
    "POSTGRES_PASSWORD=postgres PWD=/home/dev/shop OLDPWD=/tmp DB_PASSWORD=${{ secrets.DB_PASSWORD }}",
    "env PGHOST=db PGPASSWORD=shop_test pytest --db-password=testpass",
    "user=bob password=None has_password=true password=*** password=<hidden> password=[FILTERED]",
    "usage: login --password PASSWORD --token=TOKEN; Password: too short",
    "UPDATE users SET name=? password=? WHERE id=1; SET a=:a password=:password",
    "fields = ['password', 'password2', 'token', 'refresh_token_expires_in']",
    "test_reset_password PASSED tests_pass=1234 render_pass=forward x=1",
    "token = self.oauth2_client.fetch_token; api_key = OPENAI_API_KEY_V2; secret: kubernetes-dashboard-csrf",
    "passwd: HTTPPasswordMgr; pub CompleteToken: KspCompleteTokenFn; lastToken = '?InterpolationInJSX'",
    "publicKeyToken=\"{16x}\" arn:aws:secretsmanager:eu:1:secret:db-{12} \"AWS::IAM::AccessKey\": \"{16x}\"",
    "user='bob' password=SecretStr('**********')",
    "CACHE_KEY={32x} cache_key={32x} key: {40x} public_key: {44} next_page_token={32} token_hash={64x}",
    "token_url: https://example.com/{20} token: /run/secrets/{20} Unexpected token: AssignmentExpression",
    "headers={'X-API-Key': api_key, 'Authorization': f'Bearer {token}'} X-API-Key: your-api-key-goes-here",
];

#[test]
fn each_spelling_is_masked() {
    assert_all_masked(SECRETS);
}

#[test]
fn ordinary_code_is_untouched() {
    assert_all_untouched(CODE);
}

#[test]
fn a_value_does_not_run_through_a_long_chain_of_names() {
    let text = generate(&format!("token={{32}}{}", "=token".repeat(10_000)), &mut Rng::with_seed(7));
    assert_eq!(Vec::from_iter(find(text.as_bytes()).iter().map(|found| found.range.len())), [32 + 8 * 6]);
}

#[test]
fn a_random_value_is_almost_never_taken_for_words() {
    let mut random = Rng::with_seed(8);
    for value in ["{20}", "{32}", "{32x}", "{32l}", "{8x}-{4x}-{4x}-{4x}-{12x}"] {
        let line = format!("X-API-Key: {value}");
        let missed = (0..1000).filter(|_| find(generate(&line, &mut random).as_bytes()).is_empty()).count();
        assert!(missed <= 3, "{missed} of 1000 like {value}");
    }
}
