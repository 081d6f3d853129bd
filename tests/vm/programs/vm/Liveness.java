// flags: -Xmx64m
// Roots are exact: a local that will not be read again keeps nothing alive, and everything that will be read does.
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

public class Liveness {
    static WeakReference<Object> watched;

    static Object watch() {
        Object object = new int[] {42};
        watched = new WeakReference<>(object);
        return object;
    }

    static boolean survives() {
        System.gc();
        return !watched.refersTo(null);
    }

    static boolean ignoring(Object unused) { return survives(); }
    static boolean second(Object first, boolean second) { return second; }
    static Object raise() { throw new IllegalStateException(String.valueOf(survives())); }

    static void deadLocal() {
        Object local = watch();
        local.hashCode();
        System.out.println("after its last use: " + survives());
    }

    static void fenced() {
        Object local = watch();
        System.out.println("before a fence: " + survives());
        Reference.reachabilityFence(local);
    }

    static void onlyForHandler() {
        Object local = watch();
        try {
            local = raise();
        } catch (IllegalStateException e) {
            System.out.println("for a handler: " + e.getMessage() + " " + ((int[]) local)[0]);
        }
    }

    static void overwrittenWhileOnStack() {
        Object local = watch();
        System.out.println("on the stack: " + second(local, (local = null) == null && survives()));
    }

    static void roundALoop() {
        Object local = watch();
        for (int turn = 0; turn < 2; turn++) {
            int value = ((int[]) local)[0];
            System.out.println("round a loop: " + value + " " + survives());
        }
    }

    static final class Locked {
        synchronized boolean run() { return survives(); }
    }

    static Locked watchedLock() {
        Locked locked = new Locked();
        watched = new WeakReference<>(locked);
        return locked;
    }

    public static void main(String[] arguments) {
        deadLocal();
        fenced();
        onlyForHandler();
        overwrittenWhileOnStack();
        roundALoop();
        System.out.println("as an unused argument: " + ignoring(watch()));
        System.out.println("while locked: " + watchedLock().run());
    }
}
