import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from "jose";
import { UsageError } from "../../core/errors.ts";
import { isLoopback } from "./names.ts";

const TIMEOUT_MS = 5000;
const CLOCK_TOLERANCE_SECONDS = 5;

export interface JwtOptions {
  /** Exactly as the tokens' `iss` has it. */
  issuer: string;
  /** Default: the server's address. */
  audience?: string;
  /** Default: the `jwks_uri` of the issuer's metadata. */
  jwksUrl?: string;
}

/** Gives a valid token's subject. It throws only if the keys cannot be had. */
export type Verify = (token: string) => Promise<string | undefined>;

function secure(address: string): URL {
  const url = URL.parse(address);
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname))) return url;
  throw new UsageError(`${address}: an issuer and its keys need an https address.`);
}

/** By OpenID Connect Discovery, or else RFC 8414. */
async function discoverKeys(issuer: string): Promise<URL> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  const places = [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ];
  for (const place of places) {
    const response = await fetch(place, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    const metadata = (await response.json().catch(() => undefined)) as
      | { issuer?: string; jwks_uri?: string }
      | undefined;
    if (response.ok && metadata?.issuer === issuer && metadata.jwks_uri) return secure(metadata.jwks_uri);
  }
  throw new Error(`no metadata names the issuer ${issuer} and its jwks_uri. Check the spelling, or give --jwks-url.`);
}

/** `resource` gives the server's address, which is known only once it listens. */
export function jwtVerifier({ issuer, audience, jwksUrl }: JwtOptions, resource: () => URL): Verify {
  const given = secure(jwksUrl ?? issuer);
  let keys: Promise<JWTVerifyGetKey> | undefined;
  const keyFor: JWTVerifyGetKey = async (header, token) => {
    keys ??= (jwksUrl ? Promise.resolve(given) : discoverKeys(issuer)).then(createRemoteJWKSet, (error) => {
      keys = undefined;
      throw error;
    });
    return (await keys)(header, token);
  };
  return async (token) => {
    try {
      const { payload } = await jwtVerify(token, keyFor, {
        issuer,
        audience: audience ?? resource().href,
        requiredClaims: ["exp", "sub"],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return typeof payload.sub === "string" ? payload.sub : undefined;
    } catch (error) {
      const ofTheKeys = [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code];
      if (error instanceof errors.JOSEError && !ofTheKeys.includes(error.code)) return undefined;
      throw error;
    }
  };
}
