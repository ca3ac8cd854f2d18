"""Which files hold secrets, by their names."""

import fnmatch
import re
from pathlib import PurePosixPath

_NAMES = """
    .env .env.* .env-* .env_* *.env .envrc .dev.vars
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.ppk *.p8 *.p12 *.pfx *.jks *.keystore *.kdbx *.gpg
    .npmrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .my.cnf .htpasswd .git-credentials .vault-token .s3cfg
    credentials .credentials *credentials.json .secrets
    client_secret*.json service[-_]account*.json
    kubeconfig *.tfvars *.tfvars.json *.tfstate
""".split()  # noqa: SIM905
# A file of secret settings may name an environment, as `secrets.prod.yaml` does.
_SETTINGS = r"\.?(secrets|credentials)([._-][\w.-]+)?\.(json|toml|ya?ml|ini|properties)\Z"
_SECRET_NAME = re.compile("|".join((*map(fnmatch.translate, _NAMES), _SETTINGS)))
# What editors, file managers and people add to the name of a copy: before it, before its extension, or after it.
_COPY = re.compile(
    r"""^(\.?\#|copy\ of\ )
    | ((\ -)?[ _-]copy|\ ?\([^()]*\)|\ \d++)++(?=\.|$)
    | (?<=.)([~\#]|[._-](bak|backup|old|orig|save|tmp|local|sw[op]|~?\d[\d-]*+))+$""",
    re.VERBOSE,
)
_SECRET_FOLDERS = {".ssh", ".gnupg", ".aws", ".azure", ".kube"}
_SECRET_PATHS = (".docker/config.json", "gh/hosts.yml", "huggingface/token")


def is_secret(path: PurePosixPath) -> bool:
    path = PurePosixPath(str(path).lower())
    return (
        bool(_SECRET_NAME.match(path.name) or _SECRET_NAME.match(_COPY.sub("", path.name)))
        or not _SECRET_FOLDERS.isdisjoint(path.parts)
        or any(map(path.match, _SECRET_PATHS))
    )
