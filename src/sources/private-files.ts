const KEY_FILES = [
  /^\.(?:env(?:\..*|rc)?|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)$/,
  /\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|ovpn|tfvars|tfstate)$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?$/,
  /^(?:credentials|kubeconfig)$/,
  /^(?:credentials|secrets?|token|api[_-]?keys?)\.(?:json|ya?ml|toml|ini|txt)$/,
  /^(?:client[_-]secret|service[_-]?account).*\.json$/,
];

/** Whether a file's name is one under which keys and passwords are commonly kept. */
export function isKeyFile(name: string): boolean {
  return KEY_FILES.some((pattern) => pattern.test(name.toLowerCase()));
}

/** Whether a relative path is a dotfile or a key file, or lies in a dot-folder. Nova reads none of these unasked. */
export function isPrivatePath(relativePath: string): boolean {
  const names = relativePath.split(/[\\/]/).filter((name) => name !== "" && name !== ".");
  return names.some((name) => name.startsWith(".")) || isKeyFile(names.at(-1) ?? "");
}
