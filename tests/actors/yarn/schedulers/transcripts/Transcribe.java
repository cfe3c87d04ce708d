import java.io.*;
import java.lang.reflect.Proxy;
import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/**
 * Answers each command on standard input with one line, as Hadoop's own scheduler does.
 * The ResourceManager is initialised but never started, so it opens no port and keeps no time.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public class Transcribe {
  final YarnConfiguration conf = new YarnConfiguration();
  final Map<String, RMNode> nodes = new LinkedHashMap<>();
  final Map<Integer, Map<String, Object>> attempts = new HashMap<>();
  final List<RMContainer> granted = new ArrayList<>();
  ResourceManager rm;
  AbstractYarnScheduler scheduler;

  public static void main(String[] args) throws Exception {
    // Hadoop leaves threads running, which would keep a failed run alive.
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    DefaultMetricsSystem.setMiniClusterMode(true);
    org.apache.log4j.LogManager.getLoggerRepository().setThreshold("ERROR");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    Transcribe run = null;
    for (String line; (line = in.readLine()) != null; ) {
      if (line.startsWith("new")) {
        QueueMetrics.clearQueueMetrics();
        DefaultMetricsSystem.shutdown();
        run = new Transcribe();
      }
      System.out.println(run.answer(line.split(" "), line));
      if (run.scheduler instanceof FairScheduler fair) fair.update();
    }
    System.exit(0);
  }

  String answer(String[] word, String line) throws Exception {
    switch (word[0]) {
      case "new" -> { }
      case "set" -> conf.set(word[1], word[2]);
      case "allocations" -> {
        Path file = Files.createTempFile(Path.of("."), "fair", ".xml").toAbsolutePath();
        Files.writeString(file, "<allocations>" + line.split(" ", 2)[1] + "</allocations>");
        conf.set("yarn.scheduler.fair.allocation.file", file.toString());
      }
      case "node" -> addNode(word[1], word[2], size(word[3], word[4]));
      case "submit" -> { return submit(number(word[1]), word[2], word[3], size(word[4], word.length > 5 ? word[5] : "1")); }
      case "ask" -> ask(word);
      case "beat" -> { return beat(); }
      case "release" -> release(number(word[1]));
      case "finish" -> finish(number(word[1]));
      case "headroom" -> { return headroom(number(word[1])); }
      default -> throw new IllegalArgumentException(line);
    }
    return "";
  }

  void addNode(String name, String rack, Resource size) {
    if (rm == null) {
      rm = new ResourceManager();
      rm.init(conf);
      scheduler = (AbstractYarnScheduler) rm.getResourceScheduler();
    }
    NodeId id = NodeId.newInstance(name, 1);
    RMNode node = stub(RMNode.class, Map.of(
        "getNodeID", id, "getHostName", name, "getRackName", rack, "getTotalCapability", size,
        "getHttpAddress", name + ":2", "getNodeAddress", name + ":1", "getState", NodeState.RUNNING));
    nodes.put(name, node);
    rm.getRMContext().getRMNodes().put(id, node);
    rm.getRMContext().getNodeLabelManager().activateNode(id, size);
    scheduler.handle(new NodeAddedSchedulerEvent(node));
  }

  String submit(int app, String queue, String user, Resource am) throws Exception {
    Thread.sleep(2); // Fair orders by start time, in real milliseconds; ties would not repeat.
    ApplicationAttemptId id = attemptId(app);
    ResourceRequest request = ResourceRequest.newInstance(Priority.newInstance(0), "*", am, 1);
    request.setNodeLabelExpression("");
    ApplicationSubmissionContext context = ApplicationSubmissionContext.newInstance(
        id.getApplicationId(), "job", queue, Priority.newInstance(0), null, false, true, 1, am);
    Map<String, Object> attempt = new HashMap<>(Map.of(
        "getAppAttemptId", id, "getSubmissionContext", context,
        "getRMAppAttemptMetrics", new RMAppAttemptMetrics(id, rm.getRMContext())));
    attempts.put(app, attempt);
    RMAppAttempt stub = stub(RMAppAttempt.class, attempt);
    rm.getRMContext().getRMApps().put(id.getApplicationId(), stub(RMApp.class, Map.of(
        "getApplicationId", id.getApplicationId(), "getCurrentAppAttempt", stub,
        "getRMAppAttempt", stub, "getApplicationSubmissionContext", context, "getUser", user,
        "getAMResourceRequests", List.of(request), "getAmNodeLabelExpression", "")));
    var placement = new org.apache.hadoop.yarn.server.resourcemanager.placement
        .ApplicationPlacementContext(queue);
    scheduler.handle(new AppAddedSchedulerEvent(id.getApplicationId(), queue, user, false, null,
        Priority.newInstance(0), scheduler instanceof FairScheduler ? placement : null));
    scheduler.handle(new AppAttemptAddedSchedulerEvent(id, false));
    app(app).updateResourceRequests(List.of(request));
    return "";
  }

  void ask(String[] word) {
    int app = number(word[1]);
    if (!attempts.get(app).containsKey("getMasterContainer")) return;
    List<ResourceRequest> requests = new ArrayList<>();
    for (int i = 5; i < word.length; i++) {
      String[] place = word[i].split("=");
      requests.add(ResourceRequest.newInstance(Priority.newInstance(number(word[2])), place[0],
          size(word[3], word[4]), number(place[1]), true, ""));
    }
    app(app).updateResourceRequests(requests);
  }

  /** Every node beats once. The answer has each grant, and then each node's reservation. */
  String beat() {
    List<String> words = new ArrayList<>();
    for (RMNode node : nodes.values()) {
      scheduler.handle(new NodeUpdateSchedulerEvent(node));
      if (scheduler instanceof FairScheduler fair) fair.update();
      SchedulerNode held = scheduler.getSchedulerNode(node.getNodeID());
      List<RMContainer> fresh = new ArrayList<>(held.getCopiedListOfRunningContainers());
      fresh.removeAll(granted);
      fresh.sort(Comparator.comparing(RMContainer::getContainerId));
      for (RMContainer container : fresh) {
        granted.add(container);
        container.handle(new RMContainerEvent(container.getContainerId(), RMContainerEventType.ACQUIRED));
        attempts.get(appOf(container)).putIfAbsent("getMasterContainer", container.getContainer());
        words.add(node.getHostName() + ":" + appOf(container) + "/"
            + container.getAllocatedPriority().getPriority());
      }
      if (held.getReservedContainer() != null) {
        words.add(node.getHostName() + "?" + appOf(held.getReservedContainer()));
      }
    }
    return String.join(" ", words);
  }

  /** Ends the oldest tasks. */
  void release(int count) {
    for (RMContainer container : new ArrayList<>(granted)) {
      if (container.getAllocatedPriority().getPriority() > 0 && count-- > 0) {
        granted.remove(container);
        scheduler.completedContainer(container, SchedulerUtils.createAbnormalContainerStatus(
            container.getContainerId(), "done"), RMContainerEventType.KILL);
      }
    }
  }

  String headroom(int app) {
    if (!attempts.get(app).containsKey("getMasterContainer")) return "";
    return "" + Math.max(0, app(app).getHeadroom().getMemorySize());
  }

  void finish(int app) {
    granted.removeIf(container -> appOf(container) == app);
    ApplicationAttemptId id = attemptId(app);
    scheduler.handle(new AppAttemptRemovedSchedulerEvent(id, RMAppAttemptState.FINISHED, false));
    scheduler.handle(new AppRemovedSchedulerEvent(id.getApplicationId(),
        org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState.FINISHED));
  }

  SchedulerApplicationAttempt app(int app) { return scheduler.getApplicationAttempt(attemptId(app)); }

  static int appOf(RMContainer container) {
    return container.getApplicationAttemptId().getApplicationId().getId();
  }

  static ApplicationAttemptId attemptId(int app) {
    return ApplicationAttemptId.newInstance(ApplicationId.newInstance(1, app), 1);
  }

  static int number(String text) { return Integer.parseInt(text); }

  static Resource size(String mb, String vcores) {
    return Resource.newInstance(number(mb), number(vcores));
  }

  /** An object whose getters give the named values, and otherwise nothing. */
  static <T> T stub(Class<T> type, Map<String, Object> values) {
    Map<Class<?>, Object> empty = Map.of(List.class, List.of(), Set.class, Set.of(),
        Map.class, Map.of(), boolean.class, false, int.class, 0, long.class, 0L);
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
        (self, method, args) -> values.getOrDefault(method.getName(), empty.get(method.getReturnType()))));
  }
}
