import { z } from 'zod';
import { publishRoute } from '@/lib/contracts/events';
import { pathFields, type Route, takesBody } from '@/lib/contracts/route';
import { API_BASE, ROUTE_GROUPS } from '@/lib/contracts/routes';
import { REFUSAL_STATUS } from '@/lib/domain/refusal';
import { describeNeededRoles } from '@/lib/domain/roles';
import { CODE_VERSION } from '@/lib/server/platform/code-version';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const meta = z.object({ request_id: z.string(), took_ms: z.number() });
const failure = z.object({
  error: z.object({
    code: z.enum(Object.keys(REFUSAL_STATUS)),
    message: z.string(),
    details: z.record(z.string(), z.unknown()),
  }),
  meta,
});

const RAW_BYTES = { '*/*': {} };

/** The wire's form is the input side of every schema, answers included. */
function jsonSchema(schema: z.ZodType): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

const asJson = (schema: JsonSchema): object => ({ 'application/json': { schema } });

function successContent({ answer, output }: Route): object {
  if (answer === 'file') return RAW_BYTES;
  if (answer === 'data') return asJson(jsonSchema(z.object({ data: output, meta })));
  const { items, next_cursor } = (output as z.ZodObject<Record<'items' | 'next_cursor', z.ZodType>>).shape;
  return asJson(jsonSchema(z.object({ data: items, meta: meta.extend({ next_cursor }) })));
}

function requestOf(route: Route): object {
  const { properties = {}, required = [], ...rest } = jsonSchema(route.input);
  const inPath = pathFields(route);
  const hasJsonBody = takesBody(route) && route !== publishRoute;
  const fields = Object.entries(properties);
  const parameters = fields
    .filter(([name]) => !hasJsonBody || inPath.includes(name))
    .map(([name, schema]) => ({
      name,
      in: inPath.includes(name) ? 'path' : 'query',
      required: required.includes(name),
      explode: false,
      schema,
    }));
  if (route === publishRoute) {
    return {
      parameters: [...parameters, { name: 'Idempotency-Key', in: 'header', schema: { type: 'string' } }],
      requestBody: { content: RAW_BYTES },
    };
  }
  if (!hasJsonBody) return { parameters };
  const body = {
    ...rest,
    properties: Object.fromEntries(fields.filter(([name]) => !inPath.includes(name))),
    required: required.filter((name) => !inPath.includes(name)),
  };
  return { parameters, requestBody: { required: body.required.length > 0, content: asJson(body) } };
}

function operation(operationId: string, tag: string, route: Route): object {
  const { summary, permission, status = 200 } = route;
  return {
    operationId,
    summary,
    tags: [tag],
    ...(permission === 'public'
      ? { security: [] }
      : { description: `Needs ${describeNeededRoles(permission)}.` }),
    ...requestOf(route),
    responses: {
      [status]: { description: 'Success', content: successContent(route) },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}

export function openApiDocument(publicUrl: string): object {
  const groups: Record<string, Record<string, Route>> = {
    ...ROUTE_GROUPS,
    Events: { publishEvent: publishRoute, ...ROUTE_GROUPS.Events },
  };
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, group] of Object.entries(groups)) {
    for (const [name, route] of Object.entries(group))
      (paths[route.path] ??= {})[route.method.toLowerCase()] = operation(name, tag, route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Reprise', version: CODE_VERSION },
    servers: [{ url: publicUrl + API_BASE }],
    security: [{ key: [] }],
    tags: Object.keys(groups).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer', description: 'A key, `rpk_…`.' } },
      responses: {
        Failure: {
          description: 'A refusal, whose message names the cause',
          content: asJson(jsonSchema(failure)),
        },
      },
    },
  };
}
