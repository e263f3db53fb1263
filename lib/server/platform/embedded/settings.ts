import { totalmem } from 'node:os';

export type Settings = Record<string, string>;

export const ROLE = 'reprise';
/** No port is opened: this number only names the socket file. */
export const PORT = 5432;
export const SOCKET_FILE = `.s.PGSQL.${PORT}`;

/** An eighth of the memory, since Reprise's own processes share the machine. */
function sharedBuffersMb(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(Math.max(Math.floor(memory / 8 / 2 ** 20), 64), 2048);
}

export function defaultSettings(): Settings {
  return {
    // The socket lies in the cluster's own private folder, which is all the authentication there is.
    // Named relatively, its path is never too long for the server.
    listen_addresses: '',
    port: String(PORT),
    unix_socket_directories: '.',
    unix_socket_permissions: '0700',
    max_connections: '200',

    fsync: 'on',
    synchronous_commit: 'on',
    full_page_writes: 'on',

    shared_buffers: `${sharedBuffersMb()}MB`,
    work_mem: '16MB',
    maintenance_work_mem: '128MB',
    max_wal_size: '4GB',
    random_page_cost: '1.1',
    jit: 'off',
    timezone: 'UTC',

    // Every delivery leaves a dead row in the queue.
    autovacuum_naptime: '5s',
    autovacuum_vacuum_cost_limit: '2000',

    // Statements, their parameters and an error's details can all quote payloads and secrets.
    log_min_error_statement: 'panic',
    log_parameter_max_length: '0',
    log_parameter_max_length_on_error: '0',
    log_error_verbosity: 'terse',
    log_checkpoints: 'off',
    log_timezone: 'UTC',
  };
}
