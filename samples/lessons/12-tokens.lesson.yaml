title: Task tokens, heartbeats and activities
steps:
  - start: {machine: approval.asl.json}
    say: >
      Ask manager ends in `.waitForTaskToken`: it puts a task token in a queue, and
      waits for someone to send it back. Be that someone: leave the Task waiting,
      and then send a result.
    do: [c, w, r, enter]
    check:
      status: SUCCEEDED
      events: {has: [TaskSubmitted, TaskSucceeded]}
      requests Ask manager: {has: {has: {MessageBody: {has: token}}}}
    then: >
      That was `SendTaskSuccess`. What you sent is the Task's result, and the queue's
      own reply is not. `SendTaskFailure` would have failed the Task.

  - start: {machine: approval.asl.json, stub: true, slow: "Ask manager,seconds=259200"}
    say: The manager is away for three days. The Task has a TimeoutSeconds of one day.
    ask: The manager approves on coming back. What does that do?
    choices: [The run goes on, The call is refused]
    answer: The call is refused
    do: [c, "3"]
    check:
      view: Events
      error: States.Timeout
      seconds: {above: 86400, below: 86401}
      notes abandoned: {has: {has: refused}}
    then: >
      The token died with its Task, so the late call gets `TaskTimedOut`. With no
      TimeoutSeconds, a lost token would hold the execution for up to a year.

  - start: {machine: render.asl.json, stub: true, slow: "Render,seconds=300"}
    say: >
      Render is an activity: your own worker polls for it, and gets a token. It has
      TimeoutSeconds 600 and HeartbeatSeconds 60. The worker needs 300, and is silent.
    ask: After how many seconds does the Task end?
    choices: [60, 300, 600]
    answer: 60
    do: [c, "3"]
    check:
      view: Events
      count ActivityTimedOut: 1
      error: States.Timeout
      ends Render: {above: 60, below: 61}
    then: >
      With no `SendTaskHeartbeat` in 60 seconds, the worker is taken for dead. Both
      clocks start when a worker picks the Task up, so time in the queue is not counted.

  - start: {machine: render.asl.json, stub: true, slow: "Render,seconds=900,heartbeat=30"}
    say: Now the worker sends a heartbeat every 30 seconds, but it needs 900.
    ask: After how many seconds does the Task end?
    choices: [60, 600, 900]
    answer: 600
    do: [c, "3"]
    check:
      view: Events
      error: States.Timeout
      ends Render: {above: 600, below: 601}
    then: >
      A heartbeat starts the 60 seconds again, but never extends TimeoutSeconds. The
      history has no event for a heartbeat.

  - start:
      machine: render.asl.json
      stub: true
      slow: ["Render,seconds=300,heartbeat=30", "Check rights,seconds=45"]
      fail: Check rights,error=Rights.Denied
    say: The worker needs 300 seconds. Meanwhile Check rights fails, in the other branch.
    ask: How does the worker learn that it is no longer wanted?
    choices: [It is stopped, It is sent a message, Its next call is refused]
    answer: Its next call is refused
    do: [c, ":state Render"]
    check:
      selected: Render
      error: Rights.Denied
      outcome Render: aborted
      workerEnds Render: {above: 300}
      notes abandoned: {has: {has: [heartbeats, refused, TaskTimedOut]}}
    then: >
      Nothing reaches out to a worker. It learns that its branch has failed only
      when a heartbeat or its answer is refused. This one ignored the refusals, and
      rendered for all 300 seconds.
advice: >
  Give every callback and activity a TimeoutSeconds, and a long one a
  HeartbeatSeconds too. Have the worker stop when a heartbeat is refused, and send
  one just before it does anything that can't be undone.
