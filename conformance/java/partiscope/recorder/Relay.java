package partiscope.recorder;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** One consumer's path to the broker. While it is cut nothing crosses, and as with TCP the bytes arrive later. */
final class Relay {
    private final ServerSocket entrance = Broker.listen();
    private boolean cut;

    Relay(int brokerPort) throws IOException {
        Threads.start(() -> {
            while (true) {
                Socket client = entrance.accept();
                Socket broker = new Socket(Broker.HOST, brokerPort);
                Threads.start(() -> pump(client, broker));
                Threads.start(() -> pump(broker, client));
            }
        });
    }

    String address() {
        return Broker.HOST + ":" + entrance.getLocalPort();
    }

    synchronized void setCut(boolean isCut) {
        cut = isCut;
        notifyAll();
    }

    private synchronized void awaitPassage() throws InterruptedException {
        while (cut) {
            wait();
        }
    }

    private void pump(Socket from, Socket to) throws InterruptedException {
        byte[] buffer = new byte[16_384];
        try (from; to) {
            to.setTcpNoDelay(true);
            while (true) {
                int length = from.getInputStream().read(buffer);
                awaitPassage();
                if (length < 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException hungUp) {
            // One end has gone, and closing both tells the other.
        }
    }
}
