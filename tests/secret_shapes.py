"""Made-up secrets in the ways that people write them, and ordinary lines that look a little like them.

A shape is a file's name, a kind of value, and the file's text with `§` for the value. Values are drawn from a seeded
generator, so that no scanner finds a key in this file.
"""

import random
import string
import uuid
from dataclasses import dataclass

LETTERS, DIGITS = string.ascii_letters, string.digits
ALNUM, HEX, UPPER = LETTERS + DIGITS, "0123456789abcdef", string.ascii_uppercase + DIGITS
BASE64, URL_SAFE = ALNUM + "+/", ALNUM + "-_"
WORDS = ["maple", "otter", "violet", "harbor", "pickle", "thunder", "walnut", "comet", "saddle", "lantern"]


def _drawn(alphabet, length, prefix="", suffix=""):
    return lambda draw: prefix + "".join(draw.choices(alphabet, k=length)) + suffix


def _joined(separator, *kinds):
    return lambda draw: separator.join(kind(draw) for kind in kinds)


KINDS = {
    "key": _drawn(ALNUM, 20),
    "long": _drawn(ALNUM, 40),
    "letters": _drawn(LETTERS, 24),
    "lower": _drawn(string.ascii_lowercase + DIGITS, 24),
    "upper": _drawn(UPPER, 20),
    "hex": _drawn(HEX, 32),
    "hex64": _drawn(HEX, 64),
    "base64": _drawn(BASE64, 43, suffix="="),
    "slashed": _drawn(BASE64, 40),
    "urlsafe": _drawn(URL_SAFE, 43),
    "uuid": lambda draw: str(uuid.UUID(int=draw.getrandbits(128), version=4)),
    "symbols": _drawn(string.ascii_lowercase + DIGITS + "!@#$%^&*(-_=+)", 50),
    "short": _drawn(ALNUM, 9, suffix="7"),
    "password": lambda draw: f"{draw.choice(WORDS).title()}{draw.randrange(1000, 9999)}!",
    "plain": lambda draw: f"{draw.choice(WORDS)}{draw.randrange(100, 999)}",
    "phrase": lambda draw: "-".join(draw.sample(WORDS, 4)),
    "spaced": lambda draw: " ".join(draw.sample(WORDS, 4)),
    "row": _drawn(BASE64, 64),
    "tail": _drawn(BASE64, 10, suffix="=="),
    "aws": _drawn(string.ascii_uppercase + "234567", 16, "AKIA"),
    "github": _drawn(ALNUM, 36, "ghp_"),
    "github_pat": _joined("_", _drawn(ALNUM, 22, "github_pat_"), _drawn(ALNUM, 59)),
    "gitlab": _drawn(URL_SAFE, 20, "glpat-"),
    "slack": _joined("-", _drawn(DIGITS, 12, "xoxb-"), _drawn(DIGITS, 12), _drawn(ALNUM, 24)),
    "stripe": _drawn(ALNUM, 24, "sk_live_"),
    "openai": _drawn(URL_SAFE, 80, "sk-proj-"),
    "google": _drawn(URL_SAFE, 35, "AIza"),
    "hub": _drawn(LETTERS, 34, "hf_"),
    "sendgrid": _joined(".", _drawn(URL_SAFE, 22, "SG."), _drawn(URL_SAFE, 43)),
    "jwt": _joined(".", _drawn(URL_SAFE, 33, "eyJ"), _drawn(URL_SAFE, 60, "eyJ"), _drawn(URL_SAFE, 43)),
    "telegram": _joined(":", _drawn(DIGITS, 10), _drawn(URL_SAFE, 33, "AA")),
    "ocean": _drawn(HEX, 64, "dop_v1_"),
    "shopify": _drawn(HEX, 32, "shpat_"),
    "age": _drawn(UPPER, 58, "AGE-SECRET-KEY-1"),
}

# `⏎` is a line break. `BEGIN` and `END` in angle brackets stand for the lines around a private key.
_FIRST = r'''
a.py key api_key: str = "§"
a.py key API_KEY: Final[str] = '§'
a.py symbols app.config["SECRET_KEY"] = "§"
a.py key API_KEY = (⏎    "§"⏎)
a.py hex client_secret = \⏎    "§"
a.py key SIGNING_SECRET = b"§"
a.py key headers = {"x-api-key": "§"}
a.py key token = os.environ.get("SERVICE_TOKEN", "§")
a.py password password = os.getenv("DB_PASSWORD") or "§"
a.py key headers = {"Authorization": "Bearer §"}
a.py short cache = Redis.from_url("redis://:§@cache.internal:6379/0")
a.py plain engine = create_engine("postgresql://app:§@db/app")
a.py key def connect(host, api_key="§", retries=3):⏎    return dial(host, api_key)
a.py password connection = connect(host="db", user="app", passwd="§")
a.py key client = Client("§")
a.py password requests.get(url, auth=("admin", "§"))
a.py phrase PASSPHRASE = "§"
a.py spaced wallet_password = "§"
a.py hex if request.headers["X-Token"] == "§":⏎    allow()
a.py hex # the old token was §
a.py urlsafe fernet = Fernet(b"§=")
a.py slashed session = Session(aws_secret_access_key="§")
a.py hex url = f"https://api.example.com/v1/{city}?appid=1&api_key=§"
a.py long TOKEN = (⏎    "§"⏎    "§"⏎)
a.py row KEY = """<BEGIN>⏎§⏎§⏎<END>"""
a.py tail KEY = (⏎    "<BEGIN>\n"⏎    "§\n"⏎    "<END>"⏎)
a.py key os.environ["WEATHER_KEY"] = "§"
a.py hex API_KEYS = ["§", "§"]
a.py hub login("§")
a.py plain user, password = "admin", "§"
a.js key const apiKey = `§`;
a.js hex const secret = process.env.JWT_SECRET || '§';
a.js lower fetch(url, { headers: { Authorization: `Token §` } });
a.js base64 xhr.setRequestHeader('Authorization', 'Basic §');
a.js stripe const stripe = require('stripe')('§');
a.js google const config = { projectId: 'shop', apiKey: '§' };
a.js jwt localStorage.setItem('session', '§');
a.js password mongoose.connect('mongodb+srv://shop:§@cluster0.example.net/shop');
a.js long const hook = 'https://hooks.slack.com/services/T0001AAAA/B0001BBBB/§';
a.ts key const token: string =⏎  "§";
a.ts uuid class Api {⏎  private readonly clientSecret: string = "§";⏎}
a.ts hex const key = process.env.API_KEY ?? "§";
a.ts sendgrid mail.setApiKey("§");
a.tsx lower const map = <Map accessToken="§" zoom={3} />;
a.go key const apiKey string = "§"
a.go hex var signingKey = []byte("§")
a.go password cfg := Config{User: "app", Password: "§"}
a.go lower req.Header.Set("X-Auth-Token", "§")
a.go plain dsn := "app:§@tcp(127.0.0.1:3306)/shop"
a.go key token := `§`
a.rs key const API_KEY: &'static str = "§";
a.rs hex let secret = String::from("§");
a.rs lower let token = env::var("TOKEN").unwrap_or("§".to_string());
a.rs key static PASSWORD: &str = r#"§"#;
A.java key private static final String API_KEY = "§";
A.java password props.put("mail.smtp.password", "§");
A.java password dataSource.setPassword("§");
A.java short String url = "jdbc:mysql://db/shop?user=app&password=§";
A.java hex String secret =⏎        "§";
a.kt key val apiKey: String = "§"
a.swift hex let clientSecret: String = "§"
a.cs password var connection = "Server=db;Database=shop;User Id=sa;Password=§;";
a.cs base64 var storage = "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=§;";
a.cs key public string ApiKey { get; set; } = @"§";
a.c password #define WIFI_PASSWORD "§"
a.c hex static const char api_token[] = "§";
a.cpp key const std::string kApiKey{"§"};
a.m key static NSString *const kSecret = @"§";
a.rb hex64 config.secret_key_base = '§'
a.rb key OPTIONS = { :api_key => '§' }
a.rb lower token = ENV.fetch('API_TOKEN') { '§' }
a.php password define('DB_PASSWORD', '§');
a.php key $config['api_key'] = '§';
a.lua key local api_key = [[§]]
a.ex base64 config :shop, secret_key_base: "§"
a.r hex Sys.setenv(CENSUS_KEY = "§")
a.sh key export API_KEY=§
a.sh plain PGPASSWORD=§ psql -h db shop
a.sh lower curl -H "Authorization: Bearer §" https://api.example.com
a.sh password curl -u admin:§ https://example.com
a.sh short mysql -u root -p§ shop
a.sh hex deploy --token § --force
a.sh short docker login --password=§ registry.example.com
a.sh lower : "${API_TOKEN:=§}"
a.sh github git clone https://§@github.com/shop/shop.git
a.sh aws aws configure set aws_access_key_id §
a.ps1 password $secure = ConvertTo-SecureString "§" -AsPlainText -Force
a.bat key set API_KEY=§
Dockerfile key ENV API_KEY=§
Dockerfile plain ENV DB_PASSWORD §
Dockerfile lower ARG NPM_TOKEN="§"
Makefile hex DEPLOY_TOKEN ?= §
a.yaml key api_key: §
a.yaml plain database:⏎  password: §  # rotate
a.yaml phrase smtp_password: §
a.yaml short environment:⏎  - POSTGRES_PASSWORD=§
a.yaml plain env:⏎  - name: DB_PASSWORD⏎    value: §
a.yaml hex token: >-⏎  §
a.yaml base64 kind: Secret⏎data:⏎  session: §
a.yaml row tls: |⏎  <BEGIN>⏎  §⏎  §⏎  <END>
a.yaml telegram bot: §
a.json key {"x-api-key": "§"}
a.json uuid {⏎  "clientSecret":⏎    "§"⏎}
a.json row {"private_key": "<BEGIN>\n§\n§\n<END>\n"}
a.json base64 {"auths": {"registry.example.com": {"auth": "§"}}}
a.ipynb key     "api_key = \"§\"\n",
a.ipynb password     "conn = connect(password=\"§\")\n",
a.ipynb hex {"source": [⏎    "%env SERVICE_TOKEN=§\n"⏎]}
a.toml hex [service]⏎token = "§"
a.ini plain [db]⏎password = §
a.properties password spring.datasource.password=§
a.properties hex sonar.token: §
a.xml password <server><id>repo</id><password>§</password></server>
a.xml hex <add key="ApiKey" value="§" />
a.xml lower <string name="maps_api_key">§</string>
a.tf password variable "db_password" {⏎  type    = string⏎  default = "§"⏎}
a.tf ocean provider "digitalocean" { credential = "§" }
a.sql password CREATE USER app WITH PASSWORD '§';
a.sql plain CREATE USER 'app'@'%' IDENTIFIED BY '§';
a.conf lower requirepass §
a.md openai Use `§` for the staging account.
a.md github_pat | bot | § |
a.txt gitlab §
a.txt slack the bot logs in with §
a.txt shopify shop §
a.txt age §
a.html letters <script src="https://maps.example.com/api.js?key=§"></script>
COMMIT_EDITMSG plain diff --git a/.env b/.env⏎--- a/.env⏎+++ b/.env⏎@@ -1,2 +1,2 @@⏎ DEBUG=1⏎+MAILER=§
COMMIT_EDITMSG phrase diff --git a/.env.local b/.env.local⏎--- a/.env.local⏎+++ /dev/null⏎@@ -1 +0,0 @@⏎-SEED=§
a.diff upper --- a/settings.py⏎+++ b/settings.py⏎@@ -1 +1 @@⏎-TOKEN = None⏎+TOKEN = "§"
'''

# Written after the detector, to measure it on shapes that it was not made for.
_SECOND = r"""
a.py password smtp.login(sender, "§")
a.py plain parser.add_argument("--password", default="§")
a.py password class Settings(BaseSettings):⏎    db_password: SecretStr = Field(default="§")
a.py hex twilio = Client(account_sid, "§")
a.py lower def client(⏎    token: Optional[str] = "§",⏎): ...
a.py password USERS = {"admin": {"role": "owner", "pwd": "§"}}
a.py upper totp = pyotp.TOTP("§")
a.py hex sentry_sdk.init(dsn="https://§@o1.ingest.example.io/42")
a.js phrase const token = jwt.sign(payload, '§');
a.js password await page.fill('#password', '§');
a.js urlsafe const hook = "https://discord.com/api/webhooks/1098765432101234567/§";
a.ts hex64 const wallet = new Wallet("0x§");
a.vue uuid <Chart :api-key="'§'" />
a.go password db, err := sql.Open("postgres", "host=db user=app password=§ sslmode=disable")
a.go short req.SetBasicAuth("deploy", "§")
a.rs password let options = Options::new().username("app").password("§");
A.java password Connection c = DriverManager.getConnection(url, "root", "§");
A.java plain @Value("${db.password:§}")
a.cs plain const string AdminPass = "§";
a.php password $link = mysqli_connect("localhost", "shop", "§", "shop");
a.pl plain my $db_pw = q{§};
a.dart hex static const String weatherAppId = '§'; // API key
a.clj password {:db-user "app" :db-password "§"}
a.gradle plain storePassword '§'
a.sh password echo "§" | docker login -u ci --password-stdin
a.sh plain redis-cli -h cache -a § ping
a.sh short openssl pkcs12 -export -passout pass:§ -out a.p12
a.sh uuid curl -H 'X-Api-Key: §' example.com
a.fish lower set -gx SEARCH_TOKEN §
a.ps1 plain $env:SQL_PASSWORD = '§'
a.yaml symbols django:⏎  secret_key: §
a.yaml tail kind: Secret⏎type: Opaque⏎data:⏎  db-password: §
a.yaml plain command: ["redis-server", "--requirepass", "§"]
a.json password {"ConnectionStrings": {"Shop": "Data Source=db;Uid=sa;Pwd=§"}}
a.json plain {"name": "DB_PASSWORD", "value": "§"}
a.xml plain <property name="password" value="§"/>
a.xml hex <key>APIKey</key>⏎<string>§</string>
a.toml password [database]⏎password_readonly = '§'
a.md password **Password:** `§`
a.http lower GET /orders⏎Cookie: sessionid=§
"""

# Written after the detector had learned from the second table.
_THIRD = r"""
a.py key openai.api_key = '§'
a.py hex params = dict(q=city, appid="§")
a.py password ftp = FTP("files.example.com", "deploy", "§")
a.py lower self._auth_token = "§"  # noqa
a.py plain DATABASES = {⏎    "default": {⏎        "PASSWORD": env("DB_PASS", default="§"),⏎    }⏎}
a.py upper LICENSE_KEY: t.ClassVar[str] = "§"
a.py long blob = decrypt(data, "§")
a.py phrase app.secret_key = "§"
a.py key monkeypatch.setenv("STRIPE_KEY", "§")
a.js plain const { DB_PASSWORD = '§' } = process.env;
a.js hex axios.defaults.headers.common['X-RapidAPI-Key'] = '§';
a.js phrase app.use(session({ secret: '§', resave: false }));
a.js lower const search = algoliasearch('SHOP', '§');
a.ts password await signIn({ email: "a@example.com", password: "§" });
a.go plain const (⏎	dbUser = "app"⏎	dbPass = "§"⏎)
a.go lower flag.StringVar(&token, "token", "§", "the API token")
a.rs hex .bearer_auth("§")
A.java slashed new BasicAWSCredentials(id, "§");
A.java plain char[] password = "§".toCharArray();
a.kt hex buildConfigField("String", "API_KEY", "\"§\"")
a.cs password new NetworkCredential("svc", "§");
a.c plain const char *wifi_pass = "§";
a.rb plain http_basic_authenticate_with name: "admin", password: "§"
a.php base64 'key' => env('APP_KEY', 'base64:§'),
a.scala lower val apiToken = sys.env.getOrElse("API_TOKEN", "§")
a.hs key apiKey :: Text⏎apiKey = "§"
a.sh plain sshpass -p '§' ssh deploy@host
a.sh hex vault kv put secret/shop api_key=§
a.sh password kubectl create secret generic db --from-literal=password='§'
a.sh uuid npm config set //registry.example.com/:_authToken §
Dockerfile plain RUN echo "root:§" | chpasswd
a.yaml password ansible_become_pass: §
a.yaml plain rabbit: amqp://guest:§@mq:5672/
a.yaml lower tokens:⏎  - §⏎  - §
a.json hex {"headers": [{"key": "Authorization", "value": "§"}]}
a.properties phrase keystore.password = §
a.ini base64 [Interface]⏎PrivateKey = §
a.sql password ALTER ROLE app ENCRYPTED PASSWORD '§';
a.csv password user,password⏎ana,§
a.ipynb key     "os.environ[\"HF_KEY\"] = '§'"
"""
_EVERYDAY = r"""
a.py password conn = psycopg2.connect(host="db", user="shop", password="§", dbname="shop")
a.py password smtp.login("billing@example.com", "§")
a.py hex SENTRY_DSN = "https://§@o4501.ingest.sentry.io/4502"
a.py plain response = requests.get(url, auth=HTTPBasicAuth("admin", "§"))
a.py hex os.environ.setdefault("WEATHER_APPID", "§")
a.js hex const client = require("twilio")(accountSid, "§");
a.js phrase const token = jwt.sign({ id: user.id }, "§", { expiresIn: "1h" });
a.js plain const transport = createTransport({ auth: { user: "shop", pass: "§" } });
a.js hex const search = algoliasearch("SHOP", "§");
a.ts phrase app.use(cookieParser("§"));
a.ts password await page.getByLabel("Password").fill("§");
a.ts uuid private readonly subscriptionKey: string = "§";
a.go plain db, err := sql.Open("mysql", "shop:§@tcp(127.0.0.1:3306)/shop")
a.go phrase var jwtKey = []byte("§")
a.go password req.SetBasicAuth("deploy", "§")
a.go plain auth := smtp.PlainAuth("", "shop@example.com", "§", "smtp.example.com")
a.java password Connection c = DriverManager.getConnection("jdbc:mysql://db/shop", "root", "§");
a.java plain keyStore.load(stream, "§".toCharArray());
a.java password @Value("${mail.password:§}")
a.rb password http_basic_authenticate_with name: "admin", password: "§"
a.rb hex key = ENV.fetch("MAILGUN_KEY") { "§" }
a.php password $link = mysqli_connect("localhost", "root", "§", "shop");
a.php plain $pdo = new PDO("mysql:host=db;dbname=shop", "shop", "§");
a.php symbols define( 'NONCE_SALT',       '§' );
a.cs password client.Credentials = new NetworkCredential("shop@example.com", "§");
a.cs phrase var key = new SymmetricSecurityKey(Encoding.UTF8.GetBytes("§"));
a.tf password variable "db_password" {⏎  description = "For the admin"⏎  type        = string⏎  default     = "§"⏎}
a.tf password   administrator_login_password = "§"
a.yaml plain     command: redis-server --requirepass §
a.yaml plain     environment:⏎      - MYSQL_ROOT_PASSWORD=§
a.yaml plain       - NEO4J_AUTH=neo4j/§
a.toml hex [influx]⏎token = '§'
a.json password { "ConnectionStrings": { "Default": "Server=db;User Id=sa;Password=§;Encrypt=False" } }
a.json uuid   { "key": "x-api-key", "value": "§", "type": "text" }
a.sh plain mysqldump -u root -p§ shop > shop.sql
a.sh password sshpass -p '§' ssh deploy@web1
a.sh plain echo "§" | docker login -u shop --password-stdin
Dockerfile plain RUN echo 'root:§' | chpasswd
a.ipynb hex {"source": [⏎    "os.environ[\"WANDB_API_KEY\"] = \"§\"\n"⏎]}
a.ipynb hex {"source": [⏎    "wandb.login(key=\"§\")\n"⏎]}
"""


@dataclass(frozen=True)
class Shape:
    name: str
    text: str
    values: tuple[str, ...]

    def leaks_into(self, text):
        """Whether eight characters in a row of a value are there."""
        return any(value[at : at + 8] in text for value in self.values for at in range(max(len(value) - 7, 1)))


def shapes(table, seed=0):
    draw, found = random.Random(seed), []
    for row in table.strip().split("\n"):
        name, kind, template = row.split(" ", 2)
        for word in ("BEGIN", "END"):
            template = template.replace(f"<{word}>", f"-----{word} RSA PRIVATE " + "KEY-----")
        first, *rest = template.replace("⏎", "\n").split("§")
        values = tuple(KINDS[kind](draw) for _ in rest)
        found.append(Shape(name, first + "".join(map(str.__add__, values, rest)) + "\n", values))
    return found


# These have the form of shapes too, but every character of them must stay.
_ORDINARY = r"""
a.py key tokenizer = "meta-llama/Llama-3.1-8B"
a.py key model = "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF"
a.py key file = "qwen2.5-coder-1.5b-instruct-q4_k_m.gguf"
a.py key TOKEN_URL = "/api/v1/auth/token"
a.py key token_endpoint = "https://login.example.com/oauth2/v2.0/token"
a.py key PRIVATE_KEY_PATH = "/etc/ssl/private/server2024.key"
a.py key password_file = "~/.config/shop/password.txt"
a.py key API_KEY_HEADER = "X-Api-Key"
a.py key TOKEN_ENV = "GITHUB_TOKEN"
a.py key api_key = os.environ["OPENAI_API_KEY"]
a.py key api_key = os.environ.get("SERVICE_V2_API_KEY", "")
a.py key api_key = "your-api-key-here"
a.py key api_key = "<YOUR_API_KEY>"
a.py key token = "xxxxxxxxxxxxxxxxxxxx"
a.py key password = "********"
a.py key password = getpass("Password: ")
a.py key password = form.cleaned_data["password1"]
a.py key password = hashed_password
a.py key PASSWORD_FIELD = "password"
a.py key password_error = "The password must have 12 characters."
a.py key eos_token = "<|endoftext|>"
a.py key token = tokenizer.convert_ids_to_tokens(ids2)
a.py key secret = base64.b64decode(encoded)
a.py key key = "blk.0.attn_q.weight"
a.py key cache_key = "user:1234:profile"
a.py key sort_key = "created_at"
a.py key headers = {"Authorization": f"Bearer {token}"}
a.py key url = f"postgresql://{user}:{password}@{host}/shop"
a.py key url = "postgresql://user:password@localhost/shop"
a.py hex64 sha256 = "§"
a.py hex64 EXPECTED = "§"
a.py hex revision = "§"
a.py hex cache_key = "§"
a.py uuid tenant_id = "§"
a.py uuid NAMESPACE = UUID("§")
a.py key customer_id = "cus_§"
a.py long url = "https://docs.google.com/document/d/§/edit"
a.py key ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
a.py key __all__ = ["X509CertificateSigningRequestBuilder", "Wav2Vec2ForCTC", "PyUnicode_AsUTF8AndSize"]
a.py key CIPHER = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
a.py key password_hasher = "pbkdf2_sha256"
a.py key max_tokens = 1048576000
a.py key if line.startswith("-----BEGIN CERTIFICATE-----"):⏎    read_certificate_from_lines(line)
a.py key def authenticate(token: str, password: str | None = None) -> Session: ...
a.js key const tokenType = "access_token";
a.js key fetch(url, { credentials: "same-origin" });
a.js key const form = { password: "current-password" };
a.js row const icon = "data:image/png;base64,§§";
a.ts key interface Login { password: string; token: Uint8Array }
a.tsx key const field = <input type="password" name="password" autoComplete="new-password" />;
a.go key Password string `json:"password,omitempty"`
a.go key token := oauth2.StaticTokenSource(source)
a.rs key let key: Ed25519KeyPair = Ed25519KeyPair::from_pkcs8(bytes)?;
A.java key static final String KEY_ALGORITHM = "PBKDF2WithHmacSHA256";
a.c key #define TOKEN_MASK 0xFFFFFFFF00000000ULL
a.sh key export API_KEY="$1"
a.sh key TOKEN=$(cat /run/secrets/token)
a.sh key docker run -p8080:8080 -u 1000:1000 shop
a.sh key mysql -u root -p shop
a.c key #define sk_PKCS7_free(sk) OPENSSL_sk_free(sk)
a.c key #define DER_OID_SZ_c2pnb163v1 10
a.json key {"password": "Contraseña"}
a.sh key mkdir -p build/release2
a.yaml key token: ${{ secrets.GITHUB_TOKEN }}
a.yaml key password: "{{ vault_db_password }}"
a.yaml key secretName: shop-tls-2024
a.yaml key password: changeme
a.yaml hex uses: actions/checkout@§
a.yaml hex64 image: shop@sha256:§
a.json row "integrity": "sha512-§==",
go.sum base64 golang.org/x/oauth2 v0.15.0 h1:§
a.toml hex64 checksum = "§"
a.html row <script src="a.js" integrity="sha384-§"></script>
a.md key See https://www.youtube.com/watch?v=dQw4w9WgXcQ for the token flow.
a.md key The password is stored in the keychain, and the token expires after 3600 seconds.
a.txt row ssh-ed25519 AAAAC3NzaC1lZDI1NTE5§ me@laptop
a.diff key --- a/app.py⏎+++ b/app.py⏎@@ -1 +1 @@⏎-MAILER=smtp⏎+MAILER=sendmail
"""

SHAPES = shapes(_FIRST) + shapes(_SECOND) + shapes(_THIRD) + shapes(_EVERYDAY)
ORDINARY = shapes(_ORDINARY)
