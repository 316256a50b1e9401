package faults;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Method;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import java.util.Map;

/**
 * Attaches to a suspended JVM on a port of this machine. Stops it in the program and then in a probed
 * method of the JDK, and prints the frames and arguments that it sees there.
 */
public final class Debugger {
    public static void main(String[] args) throws Exception {
        VirtualMachine vm = attach(args[0]);
        EventRequestManager requests = vm.eventRequestManager();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("faults.Subjects");
        prepare.enable();

        ReferenceType subjects = next(vm, ClassPrepareEvent.class).referenceType();
        stopIn(vm, subjects.methodsByName("use", "(Ljava/lang/Class;)V").get(0));
        stopIn(vm, vm.classesByName("java.lang.Class").get(0).methodsByName("getField").get(0));
        vm.dispose();
    }

    private static VirtualMachine attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketAttach"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("hostname").setValue("127.0.0.1");
        settings.get("port").setValue(port);
        return connector.attach(settings);
    }

    private static void stopIn(VirtualMachine vm, Method method) throws Exception {
        vm.eventRequestManager().createBreakpointRequest(method.allLineLocations().get(0)).enable();
        vm.resume();
        for (StackFrame frame : next(vm, BreakpointEvent.class).thread().frames()) {
            System.out.println(frame.location() + " " + frame.getArgumentValues().size());
        }
        vm.eventRequestManager().deleteAllBreakpoints();
    }

    /** Lets the JVM run until an event of this kind stops it. */
    private static <E extends Event> E next(VirtualMachine vm, Class<E> kind) throws InterruptedException {
        while (true) {
            EventSet events = vm.eventQueue().remove();
            for (Event event : events) {
                if (kind.isInstance(event)) {
                    return kind.cast(event);
                }
            }
            events.resume();
        }
    }
}
