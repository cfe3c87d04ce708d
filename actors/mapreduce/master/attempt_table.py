"""TaskAttemptImpl's state machine."""

from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.states import AttemptState as S
from actors.mapreduce.master.states import AttemptTrigger as T
from actors.runtime.statemachine import Row, Table

LIVE = (S.RUNNING, S.COMMIT_PENDING)
FINISHING = (S.SUCCESS_FINISHING_CONTAINER, S.FAIL_FINISHING_CONTAINER)
STOPPING = (S.SUCCESS_CONTAINER_CLEANUP, S.FAIL_CONTAINER_CLEANUP, S.KILL_CONTAINER_CLEANUP)
ABORTING = (S.FAIL_TASK_CLEANUP, S.KILL_TASK_CLEANUP)
ENDED = (S.SUCCEEDED, S.FAILED, S.KILLED)
DOOMED = (S.FAIL_FINISHING_CONTAINER, *STOPPING[1:], *ABORTING, S.FAILED, S.KILLED)
LET_GO = (S.SUCCESS_CONTAINER_CLEANUP, S.SUCCEEDED)
SUCCESSFUL = (S.SUCCESS_FINISHING_CONTAINER, *LET_GO)
UNPLACED = (S.NEW, S.UNASSIGNED)
FROM_CHILD = (T.COMMIT_PENDING, T.DONE, T.FAILMSG)
FROM_LAUNCH = (T.CONTAINER_LAUNCHED, T.CONTAINER_LAUNCH_FAILED)

# fmt: off
ATTEMPT_TABLE: Table[S, T] = Table(
    Row([S.NEW], [T.SCHEDULE], [S.UNASSIGNED], Attempt.request_container),
    Row([S.NEW], [T.RECOVER], [S.SUCCEEDED]),
    Row([S.NEW], [T.KILL], [S.KILLED], Attempt.kill),

    Row([S.UNASSIGNED], [T.ASSIGNED], [S.ASSIGNED], Attempt.launch_container),
    Row([S.UNASSIGNED], [T.KILL], [S.KILLED], Attempt.kill_and_withdraw),

    Row([S.ASSIGNED], [T.CONTAINER_LAUNCHED], [S.RUNNING], Attempt.note_launch),
    Row([S.ASSIGNED], [T.CONTAINER_LAUNCH_FAILED], [S.FAILED], Attempt.fail_and_withdraw),

    Row([S.RUNNING], [T.COMMIT_PENDING], [S.COMMIT_PENDING], Attempt.ask_to_commit),
    Row(LIVE, [T.DONE], [S.SUCCESS_FINISHING_CONTAINER], Attempt.succeed),
    Row(LIVE, [T.TIMED_OUT], [S.FAIL_CONTAINER_CLEANUP], Attempt.stop_container),
    Row([S.ASSIGNED, *LIVE], [T.FAILMSG], [S.FAIL_FINISHING_CONTAINER],
        Attempt.fail_and_await_exit),
    Row([S.ASSIGNED, *LIVE], [T.CONTAINER_COMPLETED], [S.FAILED], Attempt.fail_and_forget),
    Row([S.ASSIGNED, *LIVE], [T.KILL], [S.KILL_CONTAINER_CLEANUP], Attempt.stop_container),

    Row([S.SUCCESS_FINISHING_CONTAINER], [T.CONTAINER_COMPLETED], [S.SUCCEEDED], Attempt.forget),
    Row([S.SUCCESS_FINISHING_CONTAINER], [T.TIMED_OUT], [S.SUCCESS_CONTAINER_CLEANUP],
        Attempt.stop_container),
    Row([S.SUCCESS_FINISHING_CONTAINER], [T.KILL],
        [S.SUCCESS_CONTAINER_CLEANUP, S.KILL_CONTAINER_CLEANUP], Attempt.kill_while_finishing),
    Row([S.SUCCESS_FINISHING_CONTAINER], [T.TOO_MANY_FETCH_FAILURE], [S.FAILED],
        Attempt.fail_and_stop),
    Row([S.SUCCESS_CONTAINER_CLEANUP], [T.CONTAINER_CLEANED], [S.SUCCEEDED]),
    Row(LET_GO, [T.KILL], [S.SUCCEEDED, S.KILLED], Attempt.kill_after_success),
    Row(LET_GO, [T.TOO_MANY_FETCH_FAILURE], [S.FAILED], Attempt.fail),

    Row([S.FAIL_FINISHING_CONTAINER], [T.CONTAINER_COMPLETED], [S.FAILED], Attempt.forget),
    Row([S.FAIL_FINISHING_CONTAINER], [T.TIMED_OUT], [S.FAIL_CONTAINER_CLEANUP],
        Attempt.stop_container),
    Row([S.FAIL_CONTAINER_CLEANUP], [T.CONTAINER_CLEANED], [S.FAIL_TASK_CLEANUP],
        Attempt.abort_output),
    Row([S.FAIL_TASK_CLEANUP], [T.CLEANUP_DONE], [S.FAILED], Attempt.fail),

    Row([S.KILL_CONTAINER_CLEANUP], [T.CONTAINER_CLEANED], [S.KILL_TASK_CLEANUP],
        Attempt.abort_output),
    Row([S.KILL_TASK_CLEANUP], [T.CLEANUP_DONE], [S.KILLED], Attempt.kill),

    # Ignored on purpose.
    # The child repeats a call whose reply it missed.
    Row([S.COMMIT_PENDING], [T.COMMIT_PENDING]),
    # The child talks on after its fate is sealed.
    Row([*SUCCESSFUL, *DOOMED], FROM_CHILD),
    # Its end overtook the NodeManager's answer to the launch.
    Row(DOOMED, FROM_LAUNCH),
    # The container's exit is reported after the AM has stopped waiting for it.
    Row([*STOPPING, *ABORTING, *ENDED], [T.CONTAINER_COMPLETED]),
    # It is already on its way out.
    Row(DOOMED, [T.KILL]),
    # Reducers go on reporting an output that is already condemned.
    Row(DOOMED, [T.TOO_MANY_FETCH_FAILURE]),
    # A kill or fetch failures ended it while its container was being stopped.
    Row(ENDED, [T.CONTAINER_CLEANED]),
    # It was killed in the moment between its creation and its scheduling.
    Row([S.KILLED], [T.SCHEDULE]),

    impossible={
        "sent once, at its creation":
            (set(S) - {S.NEW}, [T.SCHEDULE, T.RECOVER]),
        "only a request that still stands is given a container":
            (set(S) - {S.UNASSIGNED}, [T.ASSIGNED]),
        "it has no container yet":
            (UNPLACED, [*FROM_CHILD, *FROM_LAUNCH, T.CONTAINER_COMPLETED]),
        "the child gets no task until the launch is confirmed":
            ([S.ASSIGNED], [T.COMMIT_PENDING, T.DONE]),
        "a launch is answered once":
            ([*LIVE, *SUCCESSFUL], FROM_LAUNCH),
        "its timers run only from launch until it is stopped or gone":
            (set(S) - {*LIVE, *FINISHING}, [T.TIMED_OUT]),
        "only a stop is answered, and once":
            (set(S) - set(STOPPING), [T.CONTAINER_CLEANED]),
        "only an abort is answered, and once":
            (set(S) - set(ABORTING), [T.CLEANUP_DONE]),
        "reducers hear only of maps that have succeeded":
            ([*UNPLACED, S.ASSIGNED, *LIVE], [T.TOO_MANY_FETCH_FAILURE]),
    },
)
# fmt: on
