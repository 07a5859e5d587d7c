//go:build !headless

#import <Cocoa/Cocoa.h>

extern void appReopened(void);

@interface BacklogReopenHandler : NSObject
@end

@implementation BacklogReopenHandler
- (void)reopen:(NSAppleEventDescriptor *)event reply:(NSAppleEventDescriptor *)reply {
  appReopened();
}
@end

void watchReopen(void) {
  dispatch_async(dispatch_get_main_queue(), ^{
    static BacklogReopenHandler *handler;
    handler = [[BacklogReopenHandler alloc] init];
    [NSApp setActivationPolicy:NSApplicationActivationPolicyAccessory];
    [[NSAppleEventManager sharedAppleEventManager] setEventHandler:handler
                                                       andSelector:@selector(reopen:reply:)
                                                     forEventClass:kCoreEventClass
                                                        andEventID:kAEReopenApplication];
  });
}
