import type { Auth } from '@/lib/domain/providers/description';
import { listOf, parseSelector, placeInWords } from '@/lib/domain/providers/selectors';
import { type Block, readerFor, strangersReading } from './blocks/block';
import { refused } from './blocks/causes';
import { hmacBlock } from './blocks/hmac';
import { jwtBlock } from './blocks/jwt';
import { publicKeyBlock } from './blocks/public-key';
import { tokenBlock } from './blocks/token';
import type { Definition } from './preset';
import { compileUnmet } from './reading';
import type { Authenticator, Proof } from './scheme';
import type { InboundRequest, OutboundMessage } from './types';

function blockOf(auth: Auth, definition: Definition): Block {
  if (auth.type === 'hmac') return hmacBlock(auth, definition);
  if (auth.type === 'public_key') return publicKeyBlock(auth, definition);
  return auth.type === 'jwt' ? jwtBlock(auth, definition) : tokenBlock(auth, definition);
}

/** Expectations come first, so that nothing is fetched for somebody else's topic. */
function expecting(auth: Auth, definition: Definition): Block {
  const block = blockOf(auth, definition);
  if (!auth.expect) return block;
  const unmet = compileUnmet(auth.expect, definition.code);
  return (secrets, settings) => {
    const inner = block(secrets, settings);
    const { verify, prove } = inner;
    const objection = (request: InboundRequest): Proof | null => {
      const place = unmet(strangersReading(request, definition, settings));
      return place && refused(`The ${placeInWords(place)} is not what this source expects.`);
    };
    return {
      ...inner,
      verify: (request) => objection(request) ?? verify(request),
      prove: prove && (async (request, ...rest) => objection(request) ?? prove(request, ...rest)),
    };
  };
}

const asItCame = ({ original, url, body }: OutboundMessage): InboundRequest => ({
  method: 'POST',
  url,
  headers: {},
  ...original,
  body,
});

function choosing(definition: Definition): Block {
  const choices = listOf(definition.auth).map((auth) => ({
    block: expecting(auth, definition),
    unmet: compileUnmet(auth.when, definition.code),
  }));
  const last = choices.pop();
  if (!last) throw new Error('A preset needs auth or an authenticator.');
  if (choices.length === 0) return last.block;
  const read = readerFor(definition.auth, definition);

  return (secrets, settings) => {
    const others = choices.map(({ block, unmet }) => ({ authenticator: block(secrets, settings), unmet }));
    const usual = last.block(secrets, settings);
    const all = [...others.map(({ authenticator }) => authenticator), usual];
    const choose = (request: InboundRequest): Authenticator => {
      const reading = read(request, settings);
      for (const { authenticator, unmet } of others) if (!unmet(reading)) return authenticator;
      return usual;
    };
    const prove: Authenticator['prove'] = async (request, ...rest) => {
      const chosen = choose(request);
      return chosen.prove?.(request, ...rest) ?? chosen.verify(request);
    };
    return {
      verify: (request) => choose(request).verify(request),
      prove: all.some((one) => one.prove) ? prove : undefined,
      sign: (message, described, now) => choose(asItCame(message)).sign(message, described, now),
      credentials: all.flatMap(({ credentials }) => credentials ?? []),
      keep: (request) => choose(request).keep?.(request) ?? {},
    };
  };
}

export function compileAuth(definition: Definition): Block {
  const block = definition.authenticator ?? choosing(definition);
  const further = (definition.also_signs ?? []).map((auth) => ({
    block: hmacBlock(auth, definition),
    header: parseSelector(listOf(auth.in)[0] ?? '').name.toLowerCase(),
    unmet: auth.when && compileUnmet(auth.when, definition.code),
    read: readerFor(auth.when ?? {}, definition),
  }));
  if (further.length === 0) return block;

  return (secrets, settings) => {
    const first = block(secrets, settings);
    const signers = further.map((one) => ({ ...one, sign: one.block(secrets, settings).sign }));
    return {
      ...first,
      sign: (message, described, now) => {
        const signed = first.sign(message, described, now);
        for (const { header, unmet, read, sign } of signers) {
          if (signed.headers[header] || unmet?.(read(asItCame(message), settings))) continue;
          signed.headers = sign(message, signed.headers, now).headers;
        }
        return signed;
      },
    };
  };
}
