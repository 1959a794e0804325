package partiscope.cluster;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;
import partiscope.cluster.Machines.Machine;
import partiscope.recorder.Event;
import partiscope.recorder.Studio;

/** Forms a cluster, plays a scenario on it once, and takes it down. */
final class ClusterTake {
    /** At 0:00 the periodic timers may be at any phase, so the warm-up lasts up to this much longer. */
    private static final long PHASE_MILLIS = 5_000;

    private final Script script;
    private final long delayLimit;
    private final Machines machines;
    private final Path folder;
    private final Notebook notebook = new Notebook();
    private final Network network = new Network();
    private final List<Node> controllers = new ArrayList<>();
    private final List<Node> brokers = new ArrayList<>();
    private final Map<String, Source> producers = new LinkedHashMap<>();
    /** For the {@code produce} actions, by topic. */
    private final Map<String, Source> feeders = new HashMap<>();
    private Deque<Machine> spares;

    ClusterTake(Studio.Order<Script> order, Machines machines, Path folder) {
        script = order.scenario();
        delayLimit = order.delayLimit();
        this.machines = machines;
        this.folder = folder;
    }

    Studio.Result play() throws Exception {
        long restarts = script.actions().stream().filter(action -> action.verb().equals("start")).count();
        spares = machines.hire(script.controllers() + script.brokers() + restarts);
        formCluster();
        prepareClients();
        Thread.sleep(500 + ThreadLocalRandom.current().nextLong(PHASE_MILLIS));
        long zero = notebook.begin(script.duration());
        producers.values().forEach(producer -> producer.flow(zero));
        for (Script.Action action : script.actions()) {
            if (waitUntil(zero + action.at())) {
                act(action);
                notebook.noteDelay(Event.clock() - zero - action.at());
            }
        }
        waitUntil(zero + script.duration());
        producers.values().forEach(Source::conclude);
        for (Node broker : brokers) {
            broker.reportContents();
        }
        Studio.Result result = new Studio.Result(notebook.worstDelay(), notebook.lines());
        takeDown();
        return result;
    }

    private void formCluster() throws Exception {
        Network gates = script.needsGates() ? network : null;
        for (int number = 1; number <= script.controllers(); number++) {
            controllers.add(new Node(Node.CONTROLLERS + number, gates, notebook));
        }
        for (int id = 1; id <= script.brokers(); id++) {
            brokers.add(new Node(id, gates, notebook));
        }
        Map<String, String> settings = new HashMap<>(script.settings());
        settings.put("controller.quorum.voters",
            controllers.stream().map(node -> node.id + "@" + node.address).collect(Collectors.joining(",")));
        // Retention is first checked after this, 30 s by default, whereas at 0:00 a cluster has long been running.
        settings.put("log.initial.task.delay.ms", "0");
        String clusterId = Uuid.randomUuid().toString();
        for (List<Node> nodes : List.of(controllers, brokers)) {
            for (Node node : nodes) {
                node.configure(folder, settings);
                node.format(spares.peek(), clusterId, script.elr());
                node.start(spares.remove());
            }
            for (Node node : nodes) {
                node.awaitServing();
            }
        }
        nameControllers();
    }

    /** Whichever won the first election is {@code controller-1}. */
    private void nameControllers() throws InterruptedException {
        int active = Integer.parseInt(notebook.await("quorum", any -> true).split(" ")[1]);
        Collections.swap(controllers, 0, active - Node.CONTROLLERS - 1);
        for (int place = 0; place < controllers.size(); place++) {
            controllers.get(place).name = "controller-" + (place + 1);
        }
    }

    private void prepareClients() throws Exception {
        try (Operator operator = new Operator(bootstrap())) {
            for (Script.Topic topic : script.topics()) {
                operator.create(topic);
            }
        }
        for (Script.Producer producer : script.producers()) {
            producers.put(producer.name(), new Source(producer, bootstrap(), notebook));
        }
        for (Script.Action action : script.actions()) {
            if (action.verb().equals("produce")) {
                feeders.computeIfAbsent(action.subject(), topic -> new Source(
                    new Script.Producer("produce", topic, 0, topic(topic).recordBytes(), List.of(), Map.of()),
                    bootstrap(), notebook));
            }
        }
    }

    /** Gives up early, and returns false, once the take is spoiled. */
    private boolean waitUntil(long micros) throws InterruptedException {
        while (notebook.worstDelay() <= delayLimit && Event.clock() < micros) {
            long due = Math.min(micros, Event.clock() + 100_000);
            Event.sleepUntil(due);
            notebook.noteDelay(Event.clock() - due);
        }
        return notebook.worstDelay() <= delayLimit;
    }

    private void act(Script.Action action) throws Exception {
        String subject = action.subject();
        notebook.note(subject, Event.now(action.verb()));
        switch (action.verb()) {
            case "isolate" -> network.cut(party(subject), action.from());
            case "reconnect" -> network.mend(party(subject), action.from());
            case "lose-answer" -> network.loseAnswer(party(subject));
            case "send", "commit", "abort" -> producers.get(subject).obey(action);
            case "produce" -> feeders.get(subject).obey(action);
            case "elect", "reassign" -> operate(action);
            default -> control(node(subject), action.verb());
        }
    }

    private void control(Node node, String verb) throws Exception {
        // Nothing happens to a node that is down, and one that is up is not started.
        if (node.isRunning() == verb.equals("start")) {
            return;
        }
        switch (verb) {
            case "start" -> node.start(spares.remove());
            case "stop" -> node.stop(script.duration() / 1_000_000);
            case "crash" -> node.crash();
            case "freeze", "thaw" -> node.setFrozen(verb.equals("freeze"));
            default -> throw new IllegalArgumentException("cannot play the action " + verb);
        }
    }

    private void operate(Script.Action action) throws Exception {
        try (Operator operator = new Operator(bootstrap())) {
            if (action.verb().equals("elect")) {
                operator.elect(topic(action.subject()), action.unclean());
            } else {
                operator.reassign(action.subject(), action.placement());
            }
        }
    }

    private void takeDown() throws Exception {
        Stream.concat(producers.values().stream(), feeders.values().stream()).forEach(Source::close);
        network.mendAll();
        for (List<Node> nodes : List.of(brokers, controllers)) {
            nodes.stream().map(Node::dismiss).toList().forEach(CompletableFuture::join);
        }
        spares.forEach(Machine::release);
        network.close();
        Utils.delete(folder.toFile());
    }

    private String bootstrap() {
        return brokers.stream().filter(Node::isRunning).map(node -> node.address).collect(Collectors.joining(","));
    }

    private String party(String name) {
        return producers.containsKey(name) ? Network.CLIENT + name : String.valueOf(node(name).id);
    }

    private Node node(String name) {
        return Stream.concat(brokers.stream(), controllers.stream()).filter(node -> node.name.equals(name))
            .findFirst().orElseThrow();
    }

    private Script.Topic topic(String name) {
        return script.topics().stream().filter(topic -> topic.name().equals(name)).findFirst().orElseThrow();
    }
}
