title: Retry, backoff and Catch, and what States.ALL misses
steps:
  - start: {sample: retry-catch, fail: "Fetch,error=Api.Busy"}
    prepare: ["8"]
    say: >
      Fetch fails with `Api.Busy` every time. Its first retrier names that error,
      with MaxAttempts 3. A second one, with MaxAttempts 1, matches it too.
    ask: How many times will Fetch be called?
    choices: [3, 4, 5]
    answer: 4
    fact: calls Fetch
    do: [c, "4"]
    check:
      outcome Fetch: caught
      view: Calls
    then: >
      MaxAttempts counts retries, so there is one call and three more. The first
      retrier that matches owns the error. When it is used up, the error goes to
      Catch, never to a later retrier.

  - prepare: [":event 11", "1"]
    say: That retrier has IntervalSeconds 2, BackoffRate 3 and MaxDelaySeconds 10.
    ask: How many seconds did it wait before each retry?
    choices: ["2, 5, 8", "2, 6, 18", "2, 6, 10"]
    answer: "2, 6, 10"
    do: ["3"]
    check:
      delays Fetch: [2, 6, 10]
      view: Events
    then: >
      Each wait is three times the last, until the cap cuts 18 to 10. Read from each
      failure to the next call: 0.1 to 2.1 seconds is 2, 2.2 to 8.2 is 6, and 8.3 to
      18.3 is 10.

  - prepare: [":event 18", "1", ":state Use cache"]
    say: The catcher then took the error. It has `ResultPath` set to `$.error`.
    ask: What did Use cache get as its input?
    choices: [Only the error, The input and the error]
    answer: The input and the error
    do: ["5"]
    check:
      tab: Data
      status: SUCCEEDED
      input Use cache: {has: {url: /rates, error: {has: {Error: Api.Busy}}}}
    then: >
      The catcher put the error beside the input. A caught error is over: the
      execution has succeeded.

  - start: {sample: retry-catch, fail: []}
    say: >
      Now Fetch hangs, past its TimeoutSeconds of 5. The second retrier names
      `States.TaskFailed`, a wildcard.
    ask: Will the timeout be retried?
    choices: ["Yes", "No"]
    answer: "No"
    do: [":slow Fetch,seconds=60", c, ":state Fetch", w]
    check:
      tab: Why
      calls Fetch: 1
      input Use cache: {has: {error: {has: {Error: States.Timeout}}}}
    then: >
      `States.TaskFailed` does not match `States.Timeout`. The catcher's
      `States.ALL` does, so the run went straight to Use cache.

  - start: {sample: retry-catch, fail: [], input: {link: /rates}}
    say: This input has `link` where Fetch's Parameters read `$.url`.
    ask: Will `States.ALL` catch that?
    choices: ["Yes", "No"]
    answer: "No"
    do: [c, w]
    check:
      tab: Why
      status: FAILED
      error: States.Runtime
      calls Fetch: 0
      visits Use cache: 0
    then: >
      A path that matches nothing is `States.Runtime`, which is neither retried
      nor caught. The execution failed on the spot, before any call.

  - start:
      stub: true
      slow: Fetch,seconds=60
      machine:
        TimeoutSeconds: 30
        StartAt: Fetch
        States:
          Fetch:
            Type: Task
            Resource: arn:aws:lambda:us-east-1:123456789012:function:fetch
            Catch: [{ErrorEquals: [States.ALL], Next: Use cache}]
            End: true
          Use cache: {Type: Pass, End: true}
    say: Here the timeout, 30 seconds, is the machine's and not the Task's. Fetch takes 60.
    ask: How will the execution end?
    choices: [SUCCEEDED, FAILED, TIMED_OUT]
    answer: TIMED_OUT
    fact: status
    do: [c]
    check:
      seconds: 30
      visits Use cache: 0
    then: No state can catch the machine's own timeout, so no handler or clean-up runs.
advice: >
  Name the errors that are worth a retry, `States.Timeout` among them, and cap the
  delay. Give Tasks timeouts that end before the machine's. Test a field with
  `IsPresent` before you read it, and put an alarm on failed executions: a Catch
  does not see them all.
