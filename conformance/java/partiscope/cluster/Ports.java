package partiscope.cluster;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out ports from below the ephemeral range, so that none is given away while its broker is down. */
final class Ports {
    static final String HOST = "127.0.0.1";
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;

    private static int turn = ThreadLocalRandom.current().nextInt(COUNT);

    private Ports() { }

    static synchronized ServerSocket listen() throws IOException {
        for (int tried = 0; tried < COUNT; tried++) {
            try {
                return new ServerSocket(FIRST + turn++ % COUNT, 0, InetAddress.getByName(HOST));
            } catch (BindException taken) {
                continue;
            }
        }
        throw new IOException("no port from " + FIRST + " to " + (FIRST + COUNT) + " is free");
    }

    static int reserve() throws IOException {
        try (ServerSocket socket = listen()) {
            return socket.getLocalPort();
        }
    }

    static String address(int port) {
        return HOST + ":" + port;
    }
}
