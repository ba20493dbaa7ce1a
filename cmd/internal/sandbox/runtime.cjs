// A client of Lambda's Runtime API that loads and calls a Node.js handler as Lambda's own runtime does.
'use strict';
const fs = require('node:fs');
const Module = require('node:module');
const net = require('node:net');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const launch = JSON.parse(process.argv.pop());
const env = { ...process.env };
const roots = launch.bundled ? [] : [env.LAMBDA_TASK_ROOT, ...launch.layers.map((layer) => layer.Path)];
const { stringify, parse } = JSON;

// A bare socket is several times as fast as node:http, and a handler's HTTP mocks can't intercept it.
const [host, port] = env.AWS_LAMBDA_RUNTIME_API.split(':');
const socket = net.connect({ host, port, noDelay: true });
const waiting = [];
let received = Buffer.alloc(0);
socket.on('error', () => {}).on('close', () => process.exit(1));
socket.on('data', (chunk) => {
  received = Buffer.concat([received, chunk]);
  for (let end; (end = received.indexOf('\r\n\r\n')) >= 0; ) {
    const head = received.toString('latin1', 0, end);
    const header = (name) => head.split(`\r\n${name}: `)[1]?.split('\r\n')[0];
    const size = end + 4 + Number(header('Content-Length'));
    if (received.length < size) return;
    const body = received.toString('utf8', end + 4, size);
    received = received.subarray(size);
    waiting.shift()({ header, body });
  }
});

function request(method, route, body = '') {
  socket.ref();
  socket.write(`${method} /2018-06-01/runtime/${route} HTTP/1.1\r\nHost: ${host}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  return new Promise((resolve) => waiting.push(resolve));
}

function named(name, message) {
  return Object.assign(new Error(message), { name });
}

function errorDocument(error) {
  if (error instanceof Error || require('node:util').types.isNativeError(error)) {
    const trace = String(error.stack).split('\n').filter((line) => !line.includes(__filename));
    console.error(trace.join('\n'));
    return stringify({ errorType: String(error.name), errorMessage: String(error.message), trace });
  }
  console.error(error);
  return stringify({ errorType: typeof error, errorMessage: error?.toString?.() ?? String(error), trace: [] });
}

let errorRoute = 'init/error';
function crash(error) {
  request('POST', `${errorRoute}?fatal`, errorDocument(error));
}
process.on('uncaughtException', crash);
process.on('unhandledRejection', (reason) => crash(named('Runtime.UnhandledPromiseRejection', String(reason))));

// inLayers lists where a path under /opt may be, the last layer first. It also runs in the loader's thread.
function inLayers(layers, name) {
  const mounted = layers.map(({ Path, Mount }) => [Path, `/opt/${Mount}/`.replace('//', '/')]);
  return [...mounted.filter(([, at]) => name.startsWith(at)).map(([folder, at]) => `${folder}/${name.slice(at.length)}`).reverse(), name];
}

function mountLayers() {
  const resolve = Module._resolveFilename;
  Module._resolveFilename = function (name, ...rest) {
    for (const candidate of inLayers(launch.layers, name).slice(0, -1)) {
      try {
        return resolve.call(this, candidate, ...rest);
      } catch {} // another layer may have it
    }
    return resolve.call(this, name, ...rest);
  };
}

// On Lambda, import finds layers and NODE_PATH, as require does.
function mountLayersForImport() {
  const parents = env.NODE_PATH.split(path.delimiter).filter(Boolean).map((folder) => pathToFileURL(folder).href);
  const hook = `import fs from 'node:fs'; import path from 'node:path'; import { fileURLToPath } from 'node:url';
  export async function resolve(name, context, next) {
    const tries = [...(${inLayers})(${stringify(launch.layers)}, name).map((found) => [found, context.parentURL]),
      ...(/^[./]/.test(name) ? [] : ${stringify(parents)}).map((parent) => [name, parent])];
    let first;
    for (const [found, parentURL] of tries) {
      try {
        const resolved = await next(found, { ...context, parentURL });
        const untyped = resolved.url.startsWith('file:') && (${isUntyped})(${stringify(roots)}, fileURLToPath(resolved.url));
        return untyped ? { ...resolved, format: 'commonjs' } : resolved;
      } catch (error) { first ??= error; }
    }
    throw first;
  }`;
  Module.register?.(`data:text/javascript,${encodeURIComponent(hook)}`);
}

// isUntyped reports whether a .js file has no package.json within its function or layer. It is then CommonJS,
// whatever the folders above say, since they are not deployed. It also runs in the loader's thread.
function isUntyped(roots, file) {
  if (!file.endsWith('.js')) return false;
  for (let folder = path.dirname(file); folder !== path.dirname(folder); folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, 'package.json'))) return false;
    if (roots.includes(folder)) return true;
  }
  return false;
}

function packageType(folder) {
  const manifest = path.join(folder, 'package.json');
  if (fs.existsSync(manifest)) return require(manifest).type;
  return folder === path.dirname(folder) ? undefined : packageType(path.dirname(folder));
}

function loadModule(file) {
  if (launch.esbuild) {
    process.setSourceMapsEnabled(true);
    const [output] = require(launch.esbuild).buildSync({
      entryPoints: [file], outdir: path.dirname(file), write: false, bundle: true, packages: 'external', platform: 'node', sourcemap: 'inline', logLevel: 'silent',
    }).outputFiles;
    const bundle = Object.assign(new Module(file), { filename: file, paths: Module._nodeModulePaths(path.dirname(file)) });
    require.cache[file] = bundle;
    bundle._compile(output.text, file, 'commonjs');
    return bundle.exports;
  }
  const loadScript = require.extensions['.js'];
  require.extensions['.js'] = (script, name) => (isUntyped(roots, name) ? script._compile(fs.readFileSync(name, 'utf8'), name, 'commonjs') : loadScript(script, name));
  if (file.endsWith('.cjs') || isUntyped(roots, file)) return require(file);
  if (file.endsWith('.js') && packageType(path.dirname(file)) !== 'module') return require(file);
  if (env.NODE_PATH) mountLayersForImport();
  return import(pathToFileURL(file));
}

async function loadHandler() {
  let exported;
  try {
    exported = await loadModule(launch.file);
  } catch (error) {
    const name = error instanceof SyntaxError || error?.errors?.[0]?.location ? 'Runtime.UserCodeSyntaxError' : error?.code === 'MODULE_NOT_FOUND' ? 'Runtime.ImportModuleError' : '';
    if (!name) throw error;
    throw Object.assign(named(name, String(error)), { stack: `${name}: ${error.stack}` });
  }
  const handler = launch.export.split('.').reduce((holder, key) => holder?.[key], exported);
  if (typeof handler === 'function') return handler;
  throw named('Runtime.HandlerNotFound', `${env._HANDLER} is ${handler ? 'not a function' : 'undefined or not exported'}`);
}

// invoke resolves to the route and the body of the handler's answer.
function invoke(handler, { header, body }) {
  return new Promise((resolve) => {
    let settled = false;
    const settle = (answer) => {
      if (settled) return;
      settled = true;
      process.off('beforeExit', idle);
      resolve(answer());
    };
    const fail = (error) => settle(() => ['error', errorDocument(error)]);
    const succeed = (result) =>
      settle(() => {
        try {
          return ['response', stringify(result) ?? 'null'];
        } catch {
          return ['error', errorDocument(new Error('Unable to stringify response body'))];
        }
      });
    const done = (error, result) => (error == null ? succeed(result) : fail(error));
    let outcome = [];
    const idle = () => done(...outcome);
    const callback = (...given) => {
      if (!context.callbackWaitsForEmptyEventLoop || given[0] != null) done(...given);
      else if (!outcome.length) outcome = given;
    };
    const deadline = Number(header('Lambda-Runtime-Deadline-Ms'));
    const clientContext = header('Lambda-Runtime-Client-Context');
    const context = {
      callbackWaitsForEmptyEventLoop: true,
      functionName: env.AWS_LAMBDA_FUNCTION_NAME,
      functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION,
      memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
      logGroupName: env.AWS_LAMBDA_LOG_GROUP_NAME,
      logStreamName: env.AWS_LAMBDA_LOG_STREAM_NAME,
      clientContext: clientContext && parse(Buffer.from(clientContext, 'latin1')),
      identity: undefined,
      invokedFunctionArn: header('Lambda-Runtime-Invoked-Function-Arn'),
      awsRequestId: header('Lambda-Runtime-Aws-Request-Id'),
      getRemainingTimeInMillis: () => deadline - Date.now(),
      succeed, fail, done,
    };
    process.env._X_AMZN_TRACE_ID = header('Lambda-Runtime-Trace-Id');
    errorRoute = `invocation/${context.awsRequestId}/error`;
    process.once('beforeExit', idle);
    socket.unref();
    try {
      const event = parse(body);
      if (launch.debugPort) debugger; // step in to reach the handler, or continue to your breakpoints
      const returned = handler(event, context, callback);
      if (typeof returned?.then === 'function') returned.then(succeed, fail);
      // Before Node.js 24, Lambda drops what a handler that is not async returns.
      else if (Number(env.AWS_EXECUTION_ENV.match(/\d+/)) >= 24) succeed(returned);
      else if (returned !== undefined && handler.length < 3) console.error(`stepback: Lambda ignores what ${env._HANDLER} returns, since it is not async`);
    } catch (error) {
      fail(error);
    }
  });
}

// Every connection to a host by its name begins with dns.lookup.
function barHosts(barred) {
  const dns = require('node:dns');
  const { lookup } = dns;
  dns.lookup = Object.defineProperties((name, ...rest) => {
    if (!barred.test(name)) return lookup(name, ...rest);
    const message = `stepback keeps handlers from reaching ${name}: use an SDK that follows AWS_ENDPOINT_URL, or pass --handler-credentials`;
    console.error(message);
    process.nextTick(rest.at(-1), named('StepbackNoEndpoint', message));
  }, Object.getOwnPropertyDescriptors(lookup)); // util.promisify reads them
}

async function main() {
  if (launch.barred) barHosts(new RegExp(launch.barred, 'i'));
  if (launch.debugPort) require('node:inspector').open(launch.debugPort, '127.0.0.1', true);
  mountLayers();
  const handler = await loadHandler();
  for (;;) {
    const next = await request('GET', 'invocation/next');
    const [route, body] = await invoke(handler, next);
    request('POST', `invocation/${next.header('Lambda-Runtime-Aws-Request-Id')}/${route}`, body);
  }
}
main().catch(crash);
