import java.util.concurrent.CountDownLatch;

/** What the VM does when a loader that is not parallel-capable is asked for a class that it is already loading. */
public class LoaderThatWaits extends ClassLoader {
    final CountDownLatch inside = new CountDownLatch(1);
    int calls;

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals("java.util.Stack")) return Class.forName(name, false, this);
        if (name.equals("java.util.BitSet") && calls++ == 0) {
            inside.countDown();
            try {
                wait(); // only the VM can end this
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
        return super.loadClass(name, resolve);
    }

    String ask(String name) {
        try {
            return Class.forName(name, false, this).getName();
        } catch (ClassNotFoundException | LinkageError e) {
            return e.toString();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        LoaderThatWaits loader = new LoaderThatWaits();
        Thread first = new Thread(() -> loader.ask("java.util.BitSet"));
        first.start();
        loader.inside.await();
        Thread.currentThread().interrupt();
        synchronized (loader) {
            System.out.println("by a second thread: " + loader.ask("java.util.BitSet") + ", still owned: " + Thread.holdsLock(loader));
        }
        System.out.println("still interrupted: " + Thread.interrupted());
        first.join();
        System.out.println("calls of loadClass: " + loader.calls);
        System.out.println("by the same thread: " + loader.ask("java.util.Stack"));
    }
}
