import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';
import { packageRoot } from '@/lib/server/platform/package-root';

// Prisma's own diff, from the WebAssembly build of its schema engine, which needs no download. The interface
// is internal: keep @prisma/schema-engine-wasm at the version of @prisma/engines-version.
const entry = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm');
const { instance } = await WebAssembly.instantiate(readFileSync(join(entry, '../schema_engine_bg.wasm')), {
  './schema_engine_bg.js': bindings,
});
bindings.__wbg_set_wasm(instance.exports);
(instance.exports.__wbindgen_start as () => void)();
const Engine = (bindings as unknown as { SchemaEngine: typeof SchemaEngine }).SchemaEngine;

/** The adapter refuses the catalog's types `"char"`, `name` and `name[]`, so it is told that they are text. */
const AS_TEXT: Record<number, number> = { 18: 25, 19: 25, 1003: 1009 };

function catalogPool(url: string) {
  return new pg.Pool({ connectionString: url }).on('connect', (client) => {
    client.connection.prependListener('rowDescription', ({ fields }: { fields: pg.FieldDef[] }) => {
      for (const field of fields) field.dataTypeID = AS_TEXT[field.dataTypeID] ?? field.dataTypeID;
    });
  });
}

/** The SQL that would turn the database at `url` into what prisma/schema describes; empty if they agree. */
export async function schemaDrift(url: string): Promise<string> {
  const configDir = join(packageRoot, 'prisma/schema');
  const files = readdirSync(configDir)
    .filter((path) => path.endsWith('.prisma'))
    .map((path) => ({ path, content: readFileSync(join(configDir, path), 'utf8') }));
  const pool = catalogPool(url);
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool));
    const datamodels = files.map(({ path, content }): [string, string] => [path, content]);
    const engine = await Engine.new({ datamodels }, () => undefined, adapter);
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? '' : (stdout ?? `The diff ended with code ${exitCode}.`);
  } finally {
    await pool.end();
  }
}
