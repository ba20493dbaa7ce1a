"""A client of Lambda's Runtime API that loads and calls a Python handler as Lambda's own runtime does."""
import decimal
import http.client
import importlib
import json
import logging
import os
import re
import socket
import sys
import time
import traceback
import types

launch = json.loads(sys.argv.pop())
env = dict(os.environ)
api = http.client.HTTPConnection(env["AWS_LAMBDA_RUNTIME_API"])
api.connect()


def request(method, route, body=None):
    api.request(method, "/2018-06-01/runtime/" + route, body)
    response = api.getresponse()
    return response.headers, response.read()


class Fault(Exception):
    """An error of the runtime: its type and its message."""


def error_document(error, request_id):
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__ and "importlib" not in f.filename and not f.filename.endswith("bdb.py")]
    kind, message = error.args if isinstance(error, Fault) else (type(error).__name__, str(error))
    stack = traceback.format_list(frames)
    print(f"[ERROR] {kind}: {message}\n{''.join(stack)}", end="", file=sys.stderr)
    return json.dumps({"errorMessage": message, "errorType": kind, "requestId": request_id, "stackTrace": stack}).encode()


class LambdaContext:
    def __init__(self, headers):
        self.aws_request_id = headers["Lambda-Runtime-Aws-Request-Id"]
        self.invoked_function_arn = headers["Lambda-Runtime-Invoked-Function-Arn"]
        self.function_name = env["AWS_LAMBDA_FUNCTION_NAME"]
        self.function_version = env["AWS_LAMBDA_FUNCTION_VERSION"]
        self.memory_limit_in_mb = env["AWS_LAMBDA_FUNCTION_MEMORY_SIZE"]
        self.log_group_name = env["AWS_LAMBDA_LOG_GROUP_NAME"]
        self.log_stream_name = env["AWS_LAMBDA_LOG_STREAM_NAME"]
        self.identity = types.SimpleNamespace(cognito_identity_id=None, cognito_identity_pool_id=None)
        self.tenant_id = self.client_context = None
        if client := headers["Lambda-Runtime-Client-Context"]:
            given = json.loads(client.encode("latin1"))
            self.client_context = types.SimpleNamespace(**{key: given.get(key) for key in ("client", "custom", "env")})
        self._deadline = int(headers["Lambda-Runtime-Deadline-Ms"])

    def get_remaining_time_in_millis(self):
        return max(self._deadline - int(time.time() * 1000), 0)

    def log(self, message):
        sys.stdout.write(str(message))


def load_handler():
    name = launch["module"].replace("/", ".")
    try:
        module = importlib.import_module(name)
    except ImportError as error:
        raise Fault("Runtime.ImportModuleError", f"Unable to import module '{name}': {error}")
    except SyntaxError as error:
        raise Fault("Runtime.UserCodeSyntaxError", f"Syntax error in module '{name}': {error}")
    if not hasattr(module, launch["export"]):
        raise Fault("Runtime.HandlerNotFound", f"Handler '{launch['export']}' missing on module '{name}'")
    return getattr(module, launch["export"])


def marshal(result):
    def number(value):
        if isinstance(value, decimal.Decimal):
            return int(value) if value.as_tuple().exponent == 0 else float(value)
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")

    try:
        return json.dumps(result, default=number).encode()
    except Exception as error:
        raise Fault("Runtime.MarshalError", f"Unable to marshal response: {error}")


def await_debugger(address):
    """Returns what calls a handler under the debugger."""
    if launch["debugpy"]:
        os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # its notice would fill the log
        import debugpy

        debugpy.listen(address)
        debugpy.wait_for_client()
        return call
    import pdb

    connection = socket.create_server(address).accept()[0]
    debugger = pdb.Pdb(stdin=connection.makefile("r"), stdout=connection.makefile("w", 1), nosigint=True)
    sys.breakpointhook = lambda: debugger.set_trace(sys._getframe(1))
    return debugger.runcall


def call(handler, event, context):
    return handler(event, context)


class StepbackNoEndpoint(Exception):
    """It is no OSError, which an SDK would retry."""


def bar_hosts(event, args, match=re.compile(launch["barred"], re.I).match):
    if event == "socket.getaddrinfo" and match(name := os.fsdecode(args[0] or "")):
        message = f"stepback keeps handlers from reaching {name}: use an SDK that follows AWS_ENDPOINT_URL, or pass --handler-credentials"
        print(message, file=sys.stderr)
        raise StepbackNoEndpoint(message)


def main():
    if launch["barred"]:
        sys.addaudithook(bar_hosts)
    logging.basicConfig(format="[%(levelname)s] %(message)s", level=env.get("AWS_LAMBDA_LOG_LEVEL"))
    try:
        run = await_debugger(("127.0.0.1", launch["debugPort"])) if launch["debugPort"] else call
        # Only now, so that a file of the function can't stand in for a module that this one needs.
        sys.path[:1] = launch["path"]
        handler = load_handler()
    except Exception as error:
        request("POST", "init/error", error_document(error, ""))
        return
    while True:
        headers, event = request("GET", "invocation/next")
        context = LambdaContext(headers)
        os.environ["_X_AMZN_TRACE_ID"] = headers["Lambda-Runtime-Trace-Id"]
        try:
            route, body = "response", marshal(run(handler, json.loads(event), context))
        except Exception as error:
            route, body = "error", error_document(error, context.aws_request_id)
        request("POST", f"invocation/{context.aws_request_id}/{route}", body)


main()
