"""Which files hold secrets."""

import fnmatch
import re
from pathlib import PurePosixPath

_NAMES = """
    .env .env.* .env-* .env_* *.env .envrc .dev.vars
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.ppk *.p8 *.p12 *.pfx *.jks *.keystore *.kdbx *.gpg
    .npmrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .my.cnf .htpasswd .git-credentials .vault-token .s3cfg
    credentials .credentials *credentials.json credentials.toml credentials.y*ml
    secrets.json secrets.toml secrets.y*ml .secrets client_secret*.json service[-_]account*.json
    kubeconfig *.tfvars *.tfstate
""".split()  # noqa: SIM905
# Editors and people keep copies under the same name with one of these after it.
_COPY = r"(~|\.(bak|old|orig|backup|save|tmp|local))*"
_SECRET_NAME = re.compile("|".join(map(fnmatch.translate, _NAMES)))
_SECRET_FOLDERS = {".ssh", ".gnupg", ".aws", ".azure", ".kube"}
_SECRET_PATHS = (".docker/config.json", "gh/hosts.yml", "huggingface/token")


def is_secret(path: PurePosixPath) -> bool:
    path = PurePosixPath(str(path).lower())
    return (
        bool(_SECRET_NAME.match(re.sub(f"(?<=.){_COPY}$", "", path.name)))
        or not _SECRET_FOLDERS.isdisjoint(path.parts)
        or any(map(path.match, _SECRET_PATHS))
    )
