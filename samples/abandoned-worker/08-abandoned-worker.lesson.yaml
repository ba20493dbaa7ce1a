title: The worker that outlives its branch
steps:
  - start: {sample: abandoned-worker}
    say: >
      Two Lambda functions run side by side. Upload needs 5 seconds to write a file.
      Validate will reject it at once, and a Catch leads to a clean-up.
    ask: When Validate fails, what becomes of Upload's function?
    choices: [It is stopped, It runs on]
    answer: It runs on
    do: [n, ":state Upload"]
    check:
      selected: Upload
      outcome Import: caught
      outcome Upload: aborted
      ends Upload: {below: 1}
      workerEnds Upload: {above: 5, below: 6}
    then: >
      The Task is aborted (`⊘`), but that only means that Step Functions has stopped
      waiting. It can't stop a function that has started, and this one has nearly 5
      seconds to go.

  - say: Delete upload is the clean-up. The Wait before it is set to 0 seconds.
    ask: When everything has ended, is the file there?
    choices: ["Yes", "No"]
    answer: "Yes"
    do: [c, "2"]
    check:
      view: Table
      status: FAILED
      ends Delete upload: {below: 1}
      seconds: {below: 1}
      workerEnds Upload: {above: 5}
    then: >
      The clean-up ended in the first second, when there was nothing to delete. The
      function writes its file at 5 seconds, after the execution itself has ended.

  - say: Look for that late write in the history.
    do: ["3"]
    check:
      view: Events
      count LambdaFunctionStarted: 3
      count LambdaFunctionSucceeded: 1
      outcome Delete upload: succeeded
      notes abandoned: {has: {has: discarded}}
    then: >
      No event records it: the note at the end is stepback's own. Upload's
      result is discarded, so on AWS only the function's logs would tell you.

  - start: {sample: abandoned-worker, input: {file: prices.csv, settleSeconds: 10}}
    say: The same failure, but now the Wait before the clean-up lasts 10 seconds.
    ask: Is the file there at the end?
    choices: ["Yes", "No"]
    answer: "No"
    do: [c, "2"]
    check:
      view: Table
      workerEnds Upload: {below: 6}
      begins Delete upload: {above: 10}
      outcome Delete upload: succeeded
    then: The function ends during the Wait, and the clean-up comes after it.

  - start:
      sample: abandoned-worker
      input: {file: prices.csv, settleSeconds: 10}
      slow: Upload,seconds=25
    say: Upload's Task has TimeoutSeconds 10, but today its function needs 25 seconds.
    ask: Is the 10-second Wait still enough?
    choices: ["Yes", "No"]
    answer: "No"
    do: [c, "2"]
    check:
      view: Table
      ends Delete upload: {below: 11}
      workerEnds Upload: {above: 25}
    then: >
      The Task's timeout does not stop the function either. Only the function's own
      timeout, set in Lambda, bounds how long it can run.
advice: >
  Before a clean-up, wait at least as long as the longest timeout of the functions
  that may still be running. Better, have a worker check that it is still wanted
  just before it writes, and make the clean-up safe to run twice.
