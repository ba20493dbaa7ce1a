title: "Exercise: a clean-up that races an abandoned worker"
steps:
  - start:
      machine: early-cleanup.asl.json
      stub: true
      input: {file: prices.csv}
      fail: Validate,error=File.Invalid
      slow: Write file,seconds=5
    say: Rejected files keep turning up in the bucket. Here Validate rejects one at once, while Write file needs 5 seconds.
    ask: Which ends last?
    choices: [Write file's function, Delete file]
    answer: Write file's function
    do: [c, "2"]
    check:
      view: Table
      error: Import.Rejected
      workersAfter Delete file: [Write file]
    then: The Task was aborted, but its function ran on, and wrote the file after the clean-up.

  - say: Leave no rejected file behind. In Lambda, Write file's function has a timeout of 30 seconds.
    fix:
      scenarios:
        - when: A good file is written, and kept
          fail: []
          check: {status: SUCCEEDED, effects Write file $.file: [prices.csv], effects Delete file: []}
        - when: A bad file takes 5 seconds to write
          check: {error: Import.Rejected, workersAfter Delete file: {lacks: Write file}}
        - when: A bad file takes all 30 seconds to write
          slow: Write file,seconds=30
          check: {error: Import.Rejected, workersAfter Delete file: {lacks: Write file}}
        - when: The write fails halfway, and its part is deleted
          input: {file: stock.csv}
          fail: Write file,error=Disk.Full
          check: {error: Import.Rejected, effects Delete file $.file: {has: stock.csv}}
      hints:
        - Step Functions can't stop a function. It can only wait for it, or not start it.
        - Put a Wait of 30 seconds between the Catch and Delete file.
      solution: early-cleanup.solution.asl.json
    then: >
      The clean-up must come after the worker's last chance to write. Wait out the
      function's timeout; or catch the error inside its branch, so that the Parallel
      waits; or validate first, and write afterwards.
advice: >
  For each Catch on a Parallel or a Map, ask which functions may still be running
  when the handler starts. `--slow` and `--fail` together show the race.
